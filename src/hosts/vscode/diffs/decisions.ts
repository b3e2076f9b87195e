import * as vscode from 'vscode';
import type { FileChange, Hunk } from '../../../protocol/changes';
import type { CommandOf } from '../../../protocol/commands';
import { addressOf } from './address';
import type { DiffDocuments } from './documents';

export type Verdict = CommandOf<'decide'>['verdict'];

/** A right-hand document, and the change as it showed it when the user acted. */
export interface Seen {
  uri: vscode.Uri;
  change: FileChange;
}

/** A place to decide: a hunk or, in a change with no lines to show, the whole file. Lines count from 0. */
export interface Stop extends Seen {
  hunk?: number;
  first: number;
  last: number;
}

export const NO_DIFF = "Open one of Redline's diffs first.";

/** Nothing for a document that is decided, or only there to compare. */
export function seenIn(documents: DiffDocuments, uri: vscode.Uri): Seen | undefined {
  const [target, change] = [addressOf(uri)?.target, documents.changeShown(uri)];
  return target && !target.stale && change && documents.changeOf(target) ? { uri, change } : undefined;
}

export function stopsOf(seen: Seen): Stop[] {
  const { hunks, stale } = seen.change;
  if (hunks.length === 0) return stale.length > 0 ? [] : [{ ...seen, first: 0, last: 0 }];
  return hunks.map((lines, hunk) => ({ ...seen, hunk, ...linesOf(lines) }));
}

/** Lines that are only removed count as the line above them. */
function linesOf({ newLine, added }: Hunk): Pick<Stop, 'first' | 'last'> {
  const last = Math.max(newLine + added.length - 2, 0);
  return { first: Math.min(newLine - 1, last), last };
}

export async function decide(
  documents: DiffDocuments,
  seen: Seen[],
  how: Pick<CommandOf<'decide'>, 'verdict' | 'hunk' | 'all' | 'reason'>,
): Promise<void> {
  const target = seen[0] && addressOf(seen[0].uri)?.target;
  const conversation = target && documents.conversationOf(target);
  if (!conversation) throw new Error(NO_DIFF);
  const files = seen.map(({ change: { path, revision } }) => ({ path, revision }));
  // The reason for a refusal goes into the transcript, which may be out of sight.
  const stopListening = conversation.subscribe((event) => {
    if (event.type === 'item' && event.item.kind === 'notice' && event.item.level === 'error') {
      void vscode.window.showErrorMessage(event.item.text);
    }
  });
  await conversation.handle({ type: 'decide', stage: target.stage, files, ...how });
  stopListening();
}

/** Nothing if the user backs out. */
export function askForReason(what: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title: `Reject ${what}`,
    prompt: 'What is wrong with it?',
    ignoreFocusOut: true,
  });
}
