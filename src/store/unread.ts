/** Lines of a file, or cells of a notebook, that the model has not seen. Both ends count, from 1. */
export type Unread = [first: number, last: number][];

export const ALL_UNREAD: Unread = [[1, Number.MAX_SAFE_INTEGER]];

/** What a page leaves out. */
export function outside(first: number, last: number, total: number): Unread {
  const ranges: Unread = [
    [1, first - 1],
    [last + 1, total],
  ];
  return ranges.filter(([from, to]) => from <= to);
}

/** What two pages of one text both leave out. */
export function unreadInBoth(one: Unread, other: Unread): Unread {
  return one
    .flatMap(([first, last]) => other.map(([from, to]): Unread[number] => [Math.max(first, from), Math.min(last, to)]))
    .filter(([first, last]) => first <= last);
}
