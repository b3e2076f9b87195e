/**
 * Where a code block goes when nothing is selected. A new version of one definition replaces the old one. Anything
 * else is inserted at the cursor (`endLine` below `startLine`), since a guess could remove code. Lines count from 1.
 */
export function targetOfCode(text: string, code: string, cursorLine: number): { startLine: number; endLine: number } {
  const lines = text.split('\n').map((line) => line.trimEnd());
  const block = code
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean);
  const opening = block[0] ?? '';
  const start = lines.indexOf(opening);
  const isOneDefinition = block.length > 1 && endOfDefinition(block, 0) === block.length - 1;
  if (isOneDefinition && start >= 0 && start === lines.lastIndexOf(opening)) {
    return { startLine: start + 1, endLine: endOfDefinition(lines, start) + 1 };
  }
  return { startLine: cursorLine, endLine: cursorLine - 1 };
}

/** The last of the lines that are indented under `start`, or that close what it opened. */
function endOfDefinition(lines: string[], start: number): number {
  const depth = lines[start]!.search(/\S/);
  let end = start;
  for (let index = start + 1; index < lines.length; index++) {
    const line = lines[index]!;
    if (!line) continue;
    const indent = line.search(/\S/);
    if (indent < depth || (indent === depth && !/^\s*([{}\])]|end$)/.test(line))) break;
    end = index;
  }
  return end;
}
