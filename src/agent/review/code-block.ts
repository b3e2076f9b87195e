import type { CommandOf } from '../../protocol/commands';
import { replaceWhole } from '../../tools/text/replace';
import { splitLines } from '../../workspace/lines';
import type { Workspace } from '../../workspace/workspace';
import type { Journal } from '../journal';
import type { Review } from './review';

/** Stages a reply's code block in place of some lines or, when `endLine` is below `startLine`, before that line. */
export async function stageCodeBlock(
  { path, code, startLine, endLine }: CommandOf<'proposeCode'>,
  { workspace, review, journal }: { workspace: Workspace; review: Review; journal: Journal },
): Promise<void> {
  const label = workspace.paths.label(path);
  // The line numbers count in the user's text, not in a staged one.
  if (review.isPending(path)) throw new Error(`Accept or reject the pending change to ${label} first.`);
  const before = (await workspace.files.read(path))?.text;
  if (before === undefined) throw new Error(`${label} does not exist.`);
  const lines = splitLines(before.replaceAll('\r\n', '\n'));
  const head = lines.slice(0, startLine - 1).join('');
  const tail = lines.slice(endLine).join('');
  const endsLine = tail !== '' || before.endsWith('\n');
  const block = code.replaceAll('\r\n', '\n').replace(/\n?$/, endsLine ? '\n' : '');
  const after = replaceWhole(before, head + (head && !head.endsWith('\n') ? '\n' : '') + block + tail);
  if (after === before) throw new Error(`${label} already holds this code.`);
  await review.submit([{ path, before, after }], { stage: {} });
  journal.record({ type: 'note', text: `The user staged one of your code blocks as a change to ${label}.` });
}
