// Real commands through the real gate, in a repository with the usual ignored files.
import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { bash } from '../../support/tools';

async function startRepository(options = {}) {
  const redline = await startAgent({
    files: {
      '.gitignore': '.env\nnode_modules\ndata/\n*.db\n',
      '.env': 'KEY=1\n',
      'README.md': '# Cart\n',
      'package.json': { name: 'cart' },
      'src/cart.ts': 'export const total = 1; // TODO\n',
      'src/money.ts': 'export const cents = 100;\n',
      'node_modules/tls/test.pem': 'key\n',
      'data/results.csv': '1\n',
      'app/local.db': '1\n',
      'app/main.ts': '1\n',
    },
    host: { interactive: false },
    ...options,
  });
  redline.commitAll();
  /** Gives the commands that were held back. */
  const refusedOf = async (commands) => {
    await redline.turn(commands.map((command) => bash(command)));
    const calls = redline.items('tool').slice(-commands.length);
    expect(calls.map((item) => item.subject)).toEqual(commands);
    return calls.filter((item) => item.state === 'refused').map((item) => item.subject);
  };
  return { ...redline, refusedOf };
}

// prettier-ignore
const READ_ONLY = [
  'ls', 'ls -la', 'ls -R src', 'pwd', 'cat README.md', 'cat src/*.ts', 'head -20 src/cart.ts', 'tail -n 5 README.md',
  'wc -l src/*.ts', 'stat README.md', 'du -sh src', 'which node', 'echo done', 'date', 'file README.md',
  'diff src/cart.ts src/money.ts', 'sort README.md | uniq -c', 'cut -d: -f1 package.json', "sed -n '1,5p' src/cart.ts",
  'grep -n total src/cart.ts', 'grep -rn TODO src', "grep -rn total --include='*.ts' .", 'rg total', 'rg -l cents src',
  "find . -name '*.ts'", "find src -type f | wc -l", 'test -f README.md && echo yes', 'ls src 2>/dev/null || true',
  'cat package.json | head -5', 'for f in src/*.ts; do wc -l "$f"; done', 'basename src/cart.ts', 'realpath src',
  'git status', 'git status --short', 'git diff', 'git diff --stat', 'git diff --cached', 'git diff HEAD -- src',
  'git log --oneline -5', 'git log -p -1', 'git show HEAD', 'git show HEAD:README.md', 'git branch', 'git branch -a',
  'git blame src/cart.ts', 'git ls-files', 'git grep total', 'git rev-parse HEAD', 'git remote -v', 'git stash list',
  'git status && git diff | head -50', 'cd src && ls',
];

test.each(['default', 'plan'])('everyday read-only commands run unasked in %s mode', async (mode) => {
  const { refusedOf } = await startRepository({ mode });
  expect(await refusedOf(READ_ONLY)).toEqual([]);
});

test('Accept edits changes files unasked only where a checkpoint could undo it', async () => {
  const { refusedOf, read } = await startRepository({ mode: 'acceptEdits' });
  const undoable = ['mkdir -p out data', 'cp README.md out', 'mv out/README.md out/a', 'ls > new.db', 'rm -r src out'];
  const lossy = [
    'rm -rf data',
    'rm -r app',
    'cp README.md app/local.db',
    'ls > data/results.csv',
    'rm .env',
    'rm -rf .git',
  ];
  expect(await refusedOf([...undoable, ...lossy])).toEqual(lossy);
  expect([read('data/results.csv'), read('app/local.db')]).toEqual(['1\n', '1\n']);
});

test('a folder cannot be removed or moved from over a file that a rule guards', async () => {
  const settings = { permissions: { deny: ['Edit(src/cart.ts)'] }, skipDangerousModePermissionPrompt: true };
  const { refusedOf, handle } = await startRepository({ settings });
  await handle({ type: 'setMode', mode: 'bypassPermissions' });
  expect(await refusedOf(['rm -r src', 'mv src lib', 'rm -r app'])).toEqual(['rm -r src', 'mv src lib']);
});

test('Accept edits asks before a removal when no checkpoint can be taken', async () => {
  const { refusedOf, write, exists } = await startRepository({ mode: 'acceptEdits' });
  write('../home/.redline/checkpoints', 'A file stands where the store would go.');
  const lossy = ['rm README.md', 'rm -r src', 'ls > README.md'];
  expect(await refusedOf(lossy)).toEqual(lossy);
  expect(exists('README.md')).toBe(true);
});

test('a refusal names the command that has no rule, and not its whole program', async () => {
  const { refusedOf, fake } = await startRepository({ settings: { permissions: { allow: ['Bash(git add *)'] } } });
  expect(await refusedOf(['git add . && git commit -m a'])).toHaveLength(1);
  expect(fake.newest()).toContain('git commit is not allowed by any rule.');
});
