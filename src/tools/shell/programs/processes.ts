import type { Program } from '../call';

const FIELD =
  '(?:pid|ppid|pgid|uid|user|comm|command|cmd|args|%cpu|%mem|pcpu|pmem|rss|vsz|stat|state|etime|time|lstart|tty)';
const COLUMNS = `${FIELD}=?(?:,${FIELD}=?)*`;
const TRIMMINGS = `(?: --sort[= ][-+]?${FIELD}| --no-headers)*`;

/**
 * Whole forms, not options. Where `ps` cannot make sense of its arguments it reads them again in BSD's way, in which
 * `e` shows every process's environment, as `-e` does outside Linux.
 */
const WITHOUT_E = String.raw`(?: [auxwf]+| -[Aafluxw]+| -p \d+(?:,\d+)*| (?:-A?|ax)o ${COLUMNS})*`;
const WITH_E = `(?: -e[fFl]?| -e(?: -)?o ${COLUMNS})`;
const HARMLESS = new RegExp(`^(?:${WITHOUT_E}${process.platform === 'linux' ? `|${WITH_E}` : ''})${TRIMMINGS}$`);

export const ps: Program = (_call, args) => {
  const isPlain = args.every(({ kind, value, unsteady }) => kind === 'literal' && !unsteady && /^\S+$/.test(value));
  return isPlain && HARMLESS.test(args.map(({ value }) => ` ${value}`).join('')) ? 'reads' : 'unknown';
};
