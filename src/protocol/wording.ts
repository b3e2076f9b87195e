/** "1 file", "3 files". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${count.toLocaleString('en-US')} ${count === 1 ? singular : plural}`;
}

/** "a, b and 3 more". */
export function listed(names: string[], most = 5, separator = ', '): string {
  const rest = names.length - most;
  return names.slice(0, most).join(separator) + (rest > 0 ? ` and ${rest.toLocaleString('en-US')} more` : '');
}

export function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

const TITLE_CHARACTERS = 80;

export function titleFrom(text: string): string {
  return shortened(text.slice(0, 1000).trim().replace(/\s+/g, ' '), TITLE_CHARACTERS);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
