import * as vscode from 'vscode';
import * as z from 'zod';
import { DIFF_SCHEME } from '../names';
import { uriOf } from '../documents';

const addressSchema = z.object({
  target: z.object({
    conversationId: z.string(),
    stage: z.enum(['pending', 'applied']),
    path: z.string(),
    /** The whole colliding proposal, for comparing only. */
    stale: z.boolean(),
  }),
  side: z.enum(['before', 'after']),
});

export type DiffAddress = z.infer<typeof addressSchema>;
/** The change that a diff shows. */
export type DiffTarget = DiffAddress['target'];

/**
 * The path gives the tab its language and icon. The query holds all the rest, so a tab outlives a reload. The
 * fragment is for the `when` clauses of the title bar's buttons.
 */
export function diffUri(
  { conversationId, stage, path, stale }: DiffTarget,
  side: DiffAddress['side'],
  shownAs = path,
): vscode.Uri {
  return vscode.Uri.from({
    scheme: DIFF_SCHEME,
    path: uriOf(shownAs).path.replace(/^\/*/, '/'),
    query: JSON.stringify({ target: { conversationId, stage, path, stale }, side }),
    fragment: stale ? 'stale' : stage,
  });
}

export function addressOf(uri: vscode.Uri): DiffAddress | undefined {
  if (uri.scheme !== DIFF_SCHEME) return undefined;
  try {
    return addressSchema.parse(JSON.parse(uri.query));
  } catch {
    return undefined;
  }
}
