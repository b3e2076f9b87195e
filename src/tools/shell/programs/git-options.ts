// The options with which each of git's commands only reads.
import { optionTable, type OptionTable } from '../options';
import { MATCHING } from './search';

/** With one of these and no patch, a diff shows names and counts but no content. */
export const SUMMARIES = '--stat --shortstat --numstat --name-only --name-status --summary --quiet --no-patch -s';
/** These make a command show content, or search it, when it otherwise would not. */
export const PATCHES = '-p -u --patch -U --unified --word-diff --color-words --check -S -G -W --function-context';

const DIFF = `-abpRsuwWz -BCMU? -SG= --patch --no-patch --stat? --shortstat --numstat --name-only --name-status --summary
  --quiet --exit-code --check --raw --unified? --color? --no-color --word-diff? --color-words? --color-moved? --minimal
  --patience --histogram --diff-filter= --find-renames? --no-renames --ignore-all-space --ignore-space-change --relative?
  --ignore-blank-lines --ignore-space-at-eol --ignore-cr-at-eol --function-context --no-ext-diff --no-textconv
  --no-prefix --abbrev? --full-index --compact-summary`;
const REVISIONS = `-#iEFg -n= --max-count= --skip= --since= --after= --until= --before= --author= --committer= --grep= --all
  --branches? --tags? --remotes? --merges --no-merges --first-parent --reverse --topo-order --date-order --left-right
  --cherry-pick --ancestry-path --all-match --invert-grep --regexp-ignore-case --oneline --pretty? --format? --date=
  --abbrev-commit --graph --decorate? --no-decorate --follow --parents --full-history --simplify-by-decoration`;
const REFS = '--contains? --no-contains? --merged? --no-merged? --points-at= --sort= --format=';

const LISTS: Record<string, string> = {
  status: '-bsvz -u? --short --branch --porcelain? --long --untracked-files? --ignored? --show-stash --no-renames',
  diff: `${DIFF} --cached --staged --merge-base`,
  log: `${DIFF} ${REVISIONS}`,
  show: `${DIFF} ${REVISIONS}`,
  shortlog: `${REVISIONS} -nse --summary --numbered --email`,
  'rev-list': `${REVISIONS} --count`,
  'rev-parse': `-q --abbrev-ref? --short? --verify --quiet --show-toplevel --show-prefix --show-cdup --git-dir
    --git-common-dir --absolute-git-dir --is-inside-work-tree --is-bare-repository --is-shallow-repository
    --symbolic-full-name`,
  'merge-base': '-a --all --is-ancestor --fork-point',
  describe: '--tags --always --long --all --abbrev? --exact-match --contains --match=',
  'for-each-ref': `${REFS} --count=`,
  'show-ref': '-dqs --heads --tags --head --verify --hash? --quiet',
  'count-objects': '-vH',
  'ls-tree': '-dlrtz --name-only --long --full-tree --full-name',
  'ls-files': `-cdimostuz --cached --deleted --modified --others --ignored --stage --unmerged --exclude-standard
    --directory --full-name --error-unmatch --eol`,
  'check-ignore': '-nqv --verbose --quiet --no-index',
  'cat-file': '-epst',
  blame: '-eflnpstw -CM? -L= --porcelain --line-porcelain --date= --show-email',
  grep: `${MATCHING} -#aEGhILpWz --cached --name-only --heading --break --full-name --color? --extended-regexp`,
  branch: `${REFS} -alrv --all --remotes --list --verbose --show-current --color? --no-color`,
  tag: `${REFS} -l -n? --list`,
  remote: '-v --verbose',
  config: '--get --get-all --global --local',
  'stash list': '--oneline --date= --format? --stat?',
  'stash show': DIFF,
  'worktree list': '-v --porcelain',
  'remote get-url': '--push --all',
  'reflog show': REVISIONS,
  reflog: REVISIONS,
  version: '',
};

export const GIT_READERS: ReadonlyMap<string, OptionTable> = new Map(
  Object.entries(LISTS).map(([name, list]) => [name, optionTable(list)]),
);

export const GIT_GLOBALS = optionTable(`-pP -Cc= --no-pager --paginate --no-optional-locks --literal-pathspecs --version
  --git-dir= --work-tree= --namespace= --config-env= --exec-path? --bare --no-replace-objects --glob-pathspecs
  --noglob-pathspecs --icase-pathspecs --attr-source= --no-advice --no-lazy-fetch --help`);
export const HARMLESS_GLOBALS = ['-C', '-P', '--no-pager', '--no-optional-locks', '--literal-pathspecs', '--version'];

export const GIT_WRITERS = new Set(
  `add am apply checkout cherry-pick clean clone commit fetch gc init merge mv prune pull push rebase reset restore
  revert rm stash switch update-index update-ref`.split(/\s+/),
);
