import { counted } from '../../protocol/wording';
import { describeProblem, type Findings, type Problem } from '../../workspace/language';
import type { Paths } from '../../workspace/paths';

export interface News {
  added: Problem[];
  /** Of files whose earlier problems are not known. */
  uncompared: Problem[];
  unsettled: string[];
}

const MAX_LISTED = 30;

export function compareFindings(before: Findings, after: Findings): News {
  const news: News = { added: [], uncompared: [], unsettled: [] };
  for (const [path, problems] of after) {
    const earlier = before.get(path) ?? [];
    if (problems === 'unsettled') news.unsettled.push(path);
    else if (earlier === 'unsettled') news.uncompared.push(...problems);
    else news.added.push(...without(problems, earlier));
  }
  return news;
}

/** An old problem that moved is not new, and a second one just like it is. */
function without(problems: Problem[], earlier: Problem[]): Problem[] {
  const keyOf = ({ source, code, message }: Problem): string => JSON.stringify([source, code, message]);
  const counts = new Map<string, number>();
  for (const key of earlier.map(keyOf)) counts.set(key, (counts.get(key) ?? 0) + 1);
  return problems.filter((problem) => {
    const left = counts.get(keyOf(problem)) ?? 0;
    counts.set(keyOf(problem), left - 1);
    return left <= 0;
  });
}

/** Empty when there is nothing to tell. */
export function newsNote({ added, uncompared, unsettled }: News, paths: Paths): string {
  const listed = (heading: string, problems: Problem[]): string[] => {
    if (problems.length === 0) return [];
    const errorsFirst = problems.toSorted((a, b) => a.severity.localeCompare(b.severity));
    const rows = errorsFirst.slice(0, MAX_LISTED).map((problem) => describeProblem(paths.label(problem.path), problem));
    const more = problems.length - rows.length;
    return [heading, ...rows, ...(more > 0 ? [`[${counted(more, 'more problem')}]`] : [])];
  };
  const late = unsettled.slice(0, MAX_LISTED).map((path) => paths.label(path));
  return [
    ...listed('The editor reports new problems since your edits were applied:', added),
    ...listed('The editor reports these problems, which may be older than your edits:', uncompared),
    ...(late.length > 0 ? [`The editor did not finish checking, so there may be errors in: ${late.join(', ')}`] : []),
  ].join('\n');
}
