/** `*` stands for any text. Not a regular expression, whose backtracking a long command could make slow. */
export function matchesWildcard(pattern: string, text: string): boolean {
  if (pattern[0] !== '*' && pattern[0] !== text[0]) return false;
  const [first = '', ...others] = pattern.split('*');
  const last = others.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of others) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** `ls *` and `ls:*` also match a bare `ls`, but not `lsof`. */
export function matchesWords(specifier: string, text: string): boolean {
  const pattern = specifier.endsWith(':*') ? `${specifier.slice(0, -2)} *` : specifier;
  const isBare = pattern.length === text.length + 2 && pattern === `${text} *` && !text.includes('*');
  return isBare || matchesWildcard(pattern, text);
}

/** `*.a.com` is any subdomain and `*` any host; elsewhere a `*` stays within one label. */
export function matchesDomain(pattern: string, host: string): boolean {
  const labelsOf = (name: string): string[] => name.toLowerCase().replace(/\.$/, '').split('.').reverse();
  const [wanted, given] = [labelsOf(pattern), labelsOf(host)];
  const fits = wanted.at(-1) === '*' ? given.length >= wanted.length : given.length === wanted.length;
  return fits && wanted.every((label, index) => matchesWildcard(label, given[index]!));
}
