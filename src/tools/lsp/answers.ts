import { counted, shortened } from '../../protocol/wording';
import { describeProblem, type Finding, type Findings } from '../../workspace/language';
import { splitLines } from '../../workspace/lines';
import type { Workspace } from '../../workspace/workspace';
import type { RunContext, ToolOutcome } from '../tool';

const MAX_ROWS = 200;
const MAX_ROW_CHARACTERS = 4000;

/** A place without a text of its own is shown with its line. */
export async function findingsOutcome(
  { paths, files }: Workspace,
  findings: Finding[],
  mayReveal: RunContext['mayReveal'],
): Promise<ToolOutcome> {
  const shown = findings.filter(({ place }) => !place || mayReveal(place.path));
  if (shown.length === 0)
    return { content: 'Nothing found. The language may have no service, or one that is starting.', brief: 'nothing' };
  const linesOf = new Map<string, string[]>();
  const rows: string[] = [];
  for (const { place, text } of shown.slice(0, MAX_ROWS)) {
    if (place && !text && paths.inWorkspace(place.path) && !linesOf.has(place.path))
      linesOf.set(place.path, splitLines((await files.read(place.path).catch(() => undefined))?.text ?? null));
    const where = place && `${paths.label(place.path)}:${place.line}:${place.character}`;
    const line = place && shortened(linesOf.get(place.path)?.[place.line - 1]?.trim() ?? '', 200);
    rows.push(shortened([where, text ?? line].filter(Boolean).join(' '), MAX_ROW_CHARACTERS));
  }
  return listing(rows, shown.length, 'result');
}

export function problemsOutcome({ paths }: Workspace, findings: Findings, path: string): ToolOutcome {
  const label = paths.label(path);
  const problems = findings.get(path);
  if (!problems) throw new Error(`No language service reports on ${label}. Run the project's own checks.`);
  if (problems === 'unsettled') throw new Error(`The check of ${label} did not finish, so it may have errors.`);
  if (problems.length === 0) return { content: `No errors or warnings in ${label}.`, brief: 'no problems' };
  const rows = problems.slice(0, MAX_ROWS).map((problem) => describeProblem(label, problem));
  return listing(rows, problems.length, 'problem');
}

function listing(rows: string[], total: number, noun: string): ToolOutcome {
  const more = total > rows.length ? `\n[${total - rows.length} more]` : '';
  return { content: rows.join('\n') + more, brief: counted(total, noun) };
}
