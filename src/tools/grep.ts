import * as z from 'zod';
import { counted } from '../protocol/wording';
import { filterWithPauses } from '../store/breathe';
import { isInside } from '../workspace/paths';
import type { SearchLine } from '../workspace/search';
import type { Workspace } from '../workspace/workspace';
import { globTest, listedName, splitPattern } from './file-patterns';
import { namedFile } from './named-file';
import { defineTool, type Tool } from './tool';

const DEFAULT_ROWS = 250;
const MAX_CHARACTERS = 50_000;
/** Such a character, or an escape that may stand for one. */
const BEYOND_ASCII = /\P{ASCII}|\\[pPuUx]/u;

const count = z.int().nonnegative().optional();
const schema = z.object({
  pattern: z.string().min(1),
  path: z.string().optional(),
  glob: z.string().optional().describe('Such as "*.{ts,tsx}"'),
  type: z.string().optional().describe('ripgrep file type'),
  output_mode: z.enum(['files_with_matches', 'content', 'count']).optional(),
  '-i': z.boolean().optional(),
  '-n': z.boolean().optional(),
  '-o': z.boolean().optional(),
  '-A': count,
  '-B': count,
  '-C': count,
  context: count,
  multiline: z.boolean().optional(),
  head_limit: count,
  offset: count,
});
type Input = z.infer<typeof schema>;

export function grepTool(workspace: Workspace): Tool {
  const { paths, search } = workspace;
  return defineTool({
    name: 'Grep',
    description:
      'Search file contents with a ripgrep regular expression, skipping git-ignored files. ' +
      'Lists files unless output_mode is "content", which gives numbered lines.',
    readOnly: true,
    schema,
    prepare(input) {
      const targets = (input.path ? [input.path] : paths.searchRoots).map((target) => namedFile(workspace, target));
      const isWanted = globFilter(input.glob ?? '', [...targets.map(({ real }) => real), paths.folder], workspace);
      const mode = input.output_mode ?? 'files_with_matches';
      return {
        subject: input.path ? `${input.pattern} in ${paths.label(targets[0]!.real)}` : input.pattern,
        access: { reads: targets },
        async run({ signal, mayReveal }) {
          const options = {
            namesOnly: mode === 'files_with_matches',
            beyondAscii: BEYOND_ASCII.test(input.pattern),
            signal,
          };
          const results = await Promise.all(targets.map(({ real }) => search.run(ripgrepArgs(input), real, options)));
          const found = results.flatMap((result) => result.lines);
          const isNamed = (file: string): boolean => targets.some((target) => target.real === file);
          const files = new Set(
            await filterWithPauses(
              [...new Set(found.map((line) => line.path))],
              (file) => isNamed(file) || (mayReveal(file) && isWanted(file)),
            ),
          );
          const lines = found.filter((line) => files.has(line.path)).sort(byPath);
          const rows = pageOf(
            lines,
            input,
            ({ path, rest }) => listedName(paths, path) + (options.namesOnly ? '' : `:${rest}`),
          );
          if (results.some((result) => result.cutShort)) rows.push('[The search stopped early. Narrow it.]');
          return { content: rows.join('\n') || 'No match.', brief: counted(files.size, 'file') };
        },
      };
    },
  });
}

/** Models list several globs with commas or spaces, exclude with `!`, and start from the project as well as from `path`. */
function globFilter(globs: string, folders: string[], workspace: Workspace): (file: string) => boolean {
  const testFor = (pattern: string): ((file: string) => boolean) => {
    const { start, glob } = splitPattern(pattern);
    const fits = globTest(glob);
    const starts = folders.map((folder) => namedFile(workspace, start || '.', folder).real);
    return (file) => starts.some((folder) => isInside(folder, file) && fits(folder, file));
  };
  const patterns = globs.match(/(\{[^}]*\}|[^\s,])+/g) ?? [];
  const excluded = patterns.filter((pattern) => /^!./.test(pattern)).map((pattern) => pattern.slice(1));
  const included = patterns.filter((pattern) => !pattern.startsWith('!'));
  // The space may also be part of a name.
  const includes = (included.length > 1 ? [...included, globs] : included).map(testFor);
  const excludes = excluded
    .flatMap((pattern) => [pattern, pattern.includes('/') ? `${pattern}/` : `**/${pattern}/`])
    .map(testFor);
  return (file) =>
    (includes.length === 0 || includes.some((fits) => fits(file))) && !excludes.some((fits) => fits(file));
}

function ripgrepArgs(input: Input): string[] {
  const args = ['--with-filename', '--crlf', `--regexp=${input.pattern}`];
  const add = (flag: string, value: string | number | boolean | undefined): void => {
    if (value) args.push(value === true ? flag : `${flag}=${value}`);
  };
  add('--ignore-case', input['-i']);
  add('--multiline', input.multiline);
  add('--multiline-dotall', input.multiline);
  // Only a speed-up: `globFilter` decides. A type keeps to .gitignore, which --glob would override.
  const ending = /^[^!\s,{]*(\*\.(\w+|\{\w+(,\w+)+\}))$/.exec(input.glob ?? '')?.[1];
  add('--type-add', ending && `wanted:${ending}`);
  add('--type', input.type || (ending && 'wanted'));
  if (input.output_mode !== 'content')
    return [...args, input.output_mode === 'count' ? '--count' : '--files-with-matches'];
  add('--line-number', input['-n'] ?? true);
  add('--only-matching', input['-o']);
  add('--after-context', input['-A'] ?? input['-C'] ?? input.context);
  add('--before-context', input['-B'] ?? input['-C'] ?? input.context);
  return [...args, '--no-heading', '--no-context-separator', '--max-columns=500', '--max-columns-preview'];
}

/** ripgrep's threads finish in any order, and paging needs a fixed one. */
function byPath(first: SearchLine, second: SearchLine): number {
  return first.path < second.path ? -1 : Number(first.path > second.path);
}

function pageOf(lines: SearchLine[], input: Input, format: (line: SearchLine) => string): string[] {
  const { offset = 0, head_limit: limit = DEFAULT_ROWS } = input;
  if (lines.length > 0 && offset >= lines.length) return [`[The results end at offset ${lines.length}.]`];
  const rows: string[] = [];
  let length = 0;
  for (const line of lines.slice(offset, limit ? offset + limit : undefined)) {
    const row = format(line).replace(/\r$/, '');
    length += row.length;
    if (length > MAX_CHARACTERS) break;
    rows.push(row);
  }
  const next = offset + rows.length;
  return next < lines.length ? [...rows, `[${lines.length - next} more. Go on with offset ${next}.]`] : rows;
}
