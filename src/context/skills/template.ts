/** A skill's text with its arguments put in. */
export type Piece = { prose: string } | { command: string };

export interface Filling {
  argument: string;
  argumentNames: string[];
  variables: Record<string, string>;
}

/** What a placeholder stands for: as it was typed, and as the words that a command gets. */
interface Value {
  text: string;
  words: string[];
}

// Other fences are matched only to be skipped: an example in one must not run.
const COMMAND = /^[ \t]*(`{3,}|~{3,})(.*)\n([^]*?)^[ \t]*\1[ \t]*$|(?<=^|\s)!`([^`\n]+)`/gm;
const PLACEHOLDER = /(\\?)\$(?:ARGUMENTS\[(\d+)\]|(\d+)(?!\w)|([A-Za-z_]\w*)|\{([A-Z_]+)\})/g;
/** In these, quotes mean something else, or the text is read as a command a second time. */
const QUOTES_DO_NOT_HOLD = /\$[('[{]|[`#]|<<|[<>(]\(|\[\[|\b(eval|ssh|xargs|let|trap|watch)\b|sh\s(.*\s)?-\w*c\b/;
const HARMLESS = /^[\p{L}\p{N}_@%+=:,./ -]*$/u;

/** Commands are found before anything is put in, so that no argument can become one. */
export function fillSkill(body: string, filling: Filling): Piece[] {
  const { argument, argumentNames, variables } = filling;
  const words = [...argument.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g)].map(([all, a, b]) => a ?? b ?? all);
  const single = (text: string | undefined): Value | undefined =>
    text === undefined ? undefined : { text, words: [text] };
  let consumed = false;
  const valueOf = ([, , index, digits, name = '', variable]: (string | undefined)[]): Value | undefined => {
    if (variable && variable !== 'ARGUMENTS') return single(variables[variable]);
    const position = index ?? digits;
    let value = position === undefined ? undefined : single(words[Number(position)]);
    if ((variable ?? name) === 'ARGUMENTS') value = { text: argument, words };
    else if (argumentNames.includes(name)) value = single(words[argumentNames.indexOf(name)] ?? '');
    consumed ||= value !== undefined;
    return value;
  };
  const fill = (text: string, place: (value: Value, before: string) => string, isProse: boolean): string =>
    text.replace(PLACEHOLDER, (...match: string[]) => {
      const [written = '', escape, , digits, name] = match;
      if (escape) return isProse && (digits || name === 'ARGUMENTS') ? written.slice(1) : written;
      const value = valueOf(match);
      return value ? place(value, text.slice(0, Number(match[6]))) : written;
    });
  const prose = (text: string): Piece => ({ prose: fill(text, (value) => value.text, true) });

  const pieces: Piece[] = [];
  let end = 0;
  for (const { 0: whole, 2: tag, 3: fenced, 4: inline, index } of body.matchAll(COMMAND)) {
    const command = inline ?? (tag?.trim() === '!' ? fenced?.trim() : undefined);
    if (!command) continue;
    const quotesHold = !QUOTES_DO_NOT_HOLD.test(command.replace(/\$\{\w+\}/g, ''));
    const place = quotesHold ? quoted : harmless;
    pieces.push(prose(body.slice(end, index)), { command: fill(command, place, false) });
    end = index + whole.length;
  }
  pieces.push(prose(body.slice(end)));
  return consumed || !argument ? pieces : [...pieces, { prose: `\n\nARGUMENTS: ${argument}` }];
}

/** Writes a value so that the shell takes it as text, inside whichever quotes are open. */
function quoted({ text, words }: Value, before: string): string {
  const open = /["']/.exec(before.replace(/\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"|(["'])[^]*/g, '$1'))?.[0];
  const escaped = (word: string): string => word.replaceAll("'", "'\\''");
  if (open === "'") return escaped(text);
  if (open === '"') return HARMLESS.test(text) && !before.endsWith('$') ? text : `"'${escaped(text)}'"`;
  // After a dollar sign, single quotes would start to interpret backslashes.
  const gap = before.endsWith('$') ? '""' : '';
  return gap + words.map((word) => (/^[\w@%+:,./-]+$/.test(word) ? word : `'${escaped(word)}'`)).join(' ');
}

function harmless({ text }: Value): string {
  if (HARMLESS.test(text)) return text;
  throw new Error(
    `${JSON.stringify(text)} cannot go safely into one of its commands. Leave out the special characters.`,
  );
}
