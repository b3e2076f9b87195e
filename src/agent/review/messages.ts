// The messages that the review's controls send in the user's name.
import type { CommandOf } from '../../protocol/commands';
import type { UserMessage } from '../../store/entries';
import type { Paths } from '../../workspace/paths';

export function redoRequest(paths: Paths, path: string): UserMessage {
  const text = `Redo the change to ${paths.label(path)} that collided with mine, on top of my version.`;
  return { text, attachments: [], chips: [] };
}

export function lineComment(paths: Paths, { path, line, quote, text }: CommandOf<'commentOnLine'>): UserMessage {
  const where = 'your change, under review';
  return {
    text,
    attachments: [{ kind: 'selection', path, startLine: line, endLine: line, text: quote, where }],
    chips: [{ id: 'comment', kind: 'selection', label: `${paths.label(path)}:${line}`, detail: quote, path, line }],
  };
}
