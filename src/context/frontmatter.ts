type Values = Record<string, unknown>;

const BLOCK = /^\s*---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const FIELD_START = /^(?=[\w-]+[ \t]*:)/m;

/** The fields at the top of a rule, skill, command or agent, and the text below them. */
export class Frontmatter {
  constructor(
    readonly body: string,
    readonly values: Values = {},
    private readonly written: Record<string, string> = {},
  ) {}

  /** A hint such as `[file]` is a list to YAML, so what is no string is given as it was written. */
  text(key: string): string | undefined {
    const value = this.values[key] ?? undefined;
    return typeof value === 'string' || value === undefined ? value : this.written[key];
  }

  /** A YAML list, or a text whose entries a `separator` parts, except inside brackets. */
  list(key: string, separator = /[,\n]/): string[] | undefined {
    const value = this.values[key];
    const line = Array.isArray(value) ? undefined : this.text(key)?.replace(/^\[(.*)\]$/s, '$1');
    const entries = line === undefined ? (value as unknown[] | undefined) : splitOutsideBrackets(line, separator);
    return entries?.flatMap((entry) => (typeof entry === 'object' ? [] : unquoted(`${entry as string}`) || []));
  }

  flag(key: string): boolean | undefined {
    const word = String(this.values[key]).toLowerCase();
    if (['true', 'yes', 'on', '1'].includes(word)) return true;
    return ['false', 'no', 'off', '0'].includes(word) ? false : undefined;
  }
}

/** Never fails: a field that is not valid YAML is taken as plain text, and costs the other fields nothing. */
export async function parseFrontmatter(saved: string): Promise<Frontmatter> {
  const text = saved.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const [block, head = ''] = BLOCK.exec(text) ?? [];
  const fields = head.split(FIELD_START).filter((field) => FIELD_START.test(field));
  // Without a field, these are two rules with prose between them.
  if (!block || (fields.length === 0 && /^\s*[^#\s]/m.test(head))) return new Frontmatter(text);

  const { default: yaml } = await import('yaml');
  const strictly = (source: string): Values | undefined => {
    try {
      const parsed: unknown = yaml.parse(source, { logLevel: 'error' });
      return typeof parsed === 'object' && parsed !== null ? (parsed as Values) : undefined;
    } catch {
      return undefined;
    }
  };
  const whole = strictly(head);
  const parsed = fields.map((field) => {
    const key = field.slice(0, field.indexOf(':')).trim();
    const written = field.slice(field.indexOf(':') + 1).trim();
    const values = whole && key in whole ? whole : strictly(field);
    return { key, written, value: values && key in values ? values[key] : loosely(written) };
  });
  return new Frontmatter(
    text.slice(block.length),
    Object.fromEntries(parsed.map(({ key, value }) => [key, value])),
    Object.fromEntries(parsed.map(({ key, written }) => [key, written])),
  );
}

function loosely(written: string): string | string[] {
  const lines = written.split('\n').map((line) => line.trim());
  const rows = lines.filter((line) => line && !line.startsWith('#'));
  if (rows.length === 0 || !rows.every((row) => row.startsWith('- '))) return lines.join('\n');
  return rows.map((row) => row.slice(2).replace(/\s#.*/, ''));
}

function splitOutsideBrackets(line: string, separator: RegExp): string[] {
  const entries = [''];
  let depth = 0;
  for (const character of line) {
    if ('([{'.includes(character)) depth++;
    if (')]}'.includes(character)) depth = Math.max(depth - 1, 0);
    if (depth === 0 && separator.test(character)) entries.push('');
    else entries[entries.length - 1] += character;
  }
  return entries;
}

function unquoted(entry: string): string {
  return entry.trim().replace(/^(["'])(.*)\1$|^[“‘](.*)[”’]$/s, '$2$3');
}
