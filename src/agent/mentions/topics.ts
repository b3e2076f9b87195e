import path from 'node:path';
import { describeProblem } from '../../workspace/language';
import { askGit } from '../../workspace/git';
import type { MentionOptions } from './resolve';

export interface Topic {
  icon: string;
  description: string;
  needsEditor?: boolean;
  /** It throws, with a message for the user, when there is nothing to attach. */
  read(options: MentionOptions, mayReveal: (file: string) => boolean): string | Promise<string>;
}

const MAX_PROBLEMS = 200;
const MAX_DIFFED_FILES = 200;
const DIFF = [
  '--literal-pathspecs',
  'diff',
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--no-renames',
  '--relative',
];

/** The mentions that are not files. */
export const TOPICS = new Map<string, Topic>([
  ['problems', { icon: 'warning', description: 'Errors and warnings', needsEditor: true, read: problems }],
  ['terminal', { icon: 'terminal', description: 'The last commands and output', needsEditor: true, read: terminal }],
  ['git', { icon: 'git-commit', description: 'Uncommitted changes', read: uncommitted }],
]);

function problems({ sources, workspace }: MentionOptions, mayReveal: (file: string) => boolean): string {
  const all = sources!.problems().filter((problem) => mayReveal(problem.path));
  const rows = all
    .sort((first, second) => first.severity.localeCompare(second.severity))
    .slice(0, MAX_PROBLEMS)
    .map((problem) => describeProblem(workspace.paths.label(problem.path), problem));
  if (all.length > rows.length) rows.push(`[${all.length - rows.length} more]`);
  return rows.join('\n') || 'The editor shows no errors or warnings.';
}

async function terminal({ sources }: MentionOptions): Promise<string> {
  const output = await sources!.terminal();
  if (output) return output;
  throw new Error(
    'No command was seen in the terminal, which needs shell integration. Select its text and choose Ask Redline.',
  );
}

async function uncommitted(options: MentionOptions, mayReveal: (file: string) => boolean): Promise<string> {
  const { workspace, env, trusted } = options;
  if (!trusted()) throw new Error('git is not run in Restricted Mode.');
  const ofRoot = async (root: string): Promise<string[]> => {
    const git = (...args: string[]): Promise<string | undefined> => askGit(root, args, env);
    const shown = (list = ''): string[] => list.split('\0').filter((name) => name && mayReveal(path.join(root, name)));
    const untracked = await git('ls-files', '--others', '--exclude-standard', '-z');
    if (untracked === undefined) return [];
    const base = (await git('rev-parse', '--verify', 'HEAD')) ? 'HEAD' : '--cached';
    const changed = shown(await git(...DIFF, '--name-only', '-z', base, '--'));
    const diffed = changed.splice(0, MAX_DIFFED_FILES);
    const diff =
      diffed.length > 0
        ? await git(...DIFF, '--submodule=short', base, '--', ...diffed)
        : 'No tracked file has changed.';
    const list = (label: string, names: string[]): string =>
      names.length > 0 ? `${label} (${names.length}): ${names.slice(0, MAX_DIFFED_FILES).join(', ')}\n` : '';
    const lists = list('Untracked', shown(untracked)) + list('Also changed', changed);
    return [`In ${root}:\n${lists}${diff ?? 'git did not give the diff.'}`];
  };
  const roots = workspace.paths.roots.length > 0 ? workspace.paths.searchRoots : [];
  const parts = (await Promise.all(roots.map(ofRoot))).flat();
  if (parts.length === 0) throw new Error('No open folder is in a git repository.');
  return parts.join('\n');
}
