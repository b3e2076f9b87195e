import type { FileChange, FileDiff, Hunk, StaleHunk } from '../../../protocol/changes';
import { bold, faint, green, red, visible, yellow } from './style';

const KINDS = { edit: '', create: ' (new)', delete: ' (deleted)', move: '' };

export function diffHeading({ label, kind, movedFromLabel, binary, added, removed }: FileDiff): string {
  const name = visible(movedFromLabel ? `${movedFromLabel} → ${label}` : label);
  return `${bold(name)}${KINDS[kind]} ${binary ? faint('binary') : `${green(`+${added}`)} ${red(`−${removed}`)}`}`;
}

export function diffText(diff: FileDiff | FileChange): string {
  const parts = [...diff.hunks.map(hunkText), ...('stale' in diff ? diff.stale.map(staleText) : [])];
  const reason = 'ownClickReason' in diff && diff.ownClickReason;
  const branch = 'otherBranch' in diff && diff.otherBranch && `Made on the branch ${diff.otherBranch}.`;
  const warnings = [reason, branch].flatMap((text) => (text ? yellow(visible(text)) : []));
  return [diffHeading(diff), ...warnings, parts.join(`\n${faint('    ⋮')}\n`)].filter(Boolean).join('\n');
}

export function hunkText({ oldLine, newLine, contextBefore, removed, added, contextAfter }: Hunk): string {
  return [
    ...numbered(contextBefore, newLine - contextBefore.length, ' ', faint),
    ...numbered(removed, oldLine, '-', red),
    ...numbered(added, newLine, '+', green),
    ...numbered(contextAfter, newLine + added.length, ' ', faint),
  ].join('\n');
}

export function staleText({ line, current, proposed }: StaleHunk): string {
  const lines = [...numbered(current, line, '-', red), ...numbered(proposed, line, '+', green)];
  return [yellow('Stale: the file has changed here since.'), ...lines].join('\n');
}

function numbered(lines: string[], first: number, sign: string, paint: (text: string) => string): string[] {
  return lines.map((line, index) => `${faint(String(first + index).padStart(5))} ${paint(`${sign} ${visible(line)}`)}`);
}
