// Git prints files from its history too. It is held up by the files that it would print, and by no others.
import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { bash } from '../../support/tools';

const TOKEN = 'fake-token-1234';

async function startRepository(options) {
  const redline = await startAgent({ host: { interactive: false }, ...options });
  redline.commitAll();
  const refusedOf = async (commands) => {
    await redline.turn(commands.map((command) => bash(command)));
    const calls = redline.items('tool').slice(-commands.length);
    return calls.filter((item) => item.state === 'refused').map((item) => item.subject);
  };
  return { ...redline, refusedOf };
}

test.each(['.env', 'vault/a.txt'])('a committed %s is not shown, even once it is removed', async (name) => {
  const { refusedOf, git, write, fake } = await startRepository({
    files: { [name]: `KEY=${TOKEN}\n`, 'tls/test.pem': `${TOKEN}\n`, 'src/a.ts': 'KEY\n' },
    settings: { permissions: { deny: ['Read(vault/**)'] } },
  });
  const blob = git('rev-parse', `HEAD:${name}`).trim();
  write(name, `KEY=${TOKEN}5\n`);
  git('stash');
  git('rm', name);
  git('commit', '--message=Remove it');
  write('src/a.ts', 'KEY two\n');
  git('commit', '--all', '--message=Say nothing of .env');
  write('src/a.ts', 'KEY three\n');
  // prettier-ignore
  const showing = [
    'git log -p', 'git log -2 -p --graph --oneline', 'git log -sp -2', 'git show HEAD~1', 'git show HEAD:src/a.ts HEAD~1',
    "git show ':/Remove'", 'cd src && git show --relative=vault HEAD~1', 'git diff HEAD~2', 'git diff HEAD~2 HEAD~1',
    'git stash show -p', `git show ${blob}`, `git cat-file -p ${blob}`, `git cat-file blob HEAD~2:${name}`,
    `git grep KEY HEAD~2 -- ${name.split('/')[0]}`,
  ];
  // prettier-ignore
  const harmless = [
    'git diff', 'git diff --check', 'git diff --cached', 'git diff HEAD~1', 'git show', 'git show --stat HEAD~1',
    'git log -p -1 --oneline', 'git log -p -- src', 'git log -p src/a.ts', `git diff HEAD~2 -- . ':!${name}'`,
    'git log -S KEY --oneline', 'git show HEAD~2:src/a.ts', 'git grep KEY HEAD~2 -- src', `git cat-file -t ${blob}`,
    'git stash show', 'git tag --sort=-creatordate', `git show ${git('rev-parse', 'HEAD').trim()}`,
  ];
  expect(await refusedOf([...harmless, ...showing])).toEqual(showing);
  expect(fake.whole()).toContain('+KEY three');
  expect(fake.whole()).not.toContain(TOKEN);
});

test('in one folder of a larger repository, git asks only when it would print a file from outside', async () => {
  const { refusedOf, write, fake } = await startRepository({
    files: { 'app/a.ts': 'one\n', 'other/b.ts': 'one\n' },
    host: ({ at }) => ({ interactive: false, roots: [at('app')] }),
  });
  write('app/a.ts', 'two\n');
  expect(await refusedOf(['git diff', 'git diff HEAD', 'git diff --stat', 'git status'])).toEqual([]);
  write('other/b.ts', `${TOKEN}\n`);
  expect(await refusedOf(['git diff', 'git diff .', 'git diff --stat'])).toEqual(['git diff']);
  expect(fake.whole()).not.toContain(TOKEN);
});

test('nothing that a repository outside the workspace configures is run before the user is asked', async () => {
  const { refusedOf, write, git, exists, at } = await startRepository({
    files: { 'app/a.ts': 'one\n', 'other/b.ts': 'one\n', 'other/.gitattributes': '* filter=mark\n' },
    host: ({ at }) => ({ interactive: false, roots: [at('app')] }),
  });
  git('config', 'filter.mark.clean', `touch ${at('marker')}; cat`);
  write('other/b.ts', 'two\n');
  expect(await refusedOf(['git -C ../other diff'])).toHaveLength(1);
  expect(exists('marker')).toBe(false);
});

test('after a part that may change the answer, every tracked file within the pathspecs counts', async () => {
  const { refusedOf, write, fake } = await startRepository({
    files: { 'vault/a.txt': 'KEY\n', 'src/a.ts': 'KEY\n' },
    settings: { permissions: { allow: ['Bash(git add *)'], deny: ['Read(vault/**)'] } },
  });
  write('vault/a.txt', `${TOKEN}\n`);
  const showing = 'git add -u && git diff --cached';
  const harmless = [`${showing} -- src`, `${showing} -- . ':!vault'`, 'git diff master...HEAD'];
  expect(await refusedOf([showing, ...harmless])).toEqual([showing]);
  expect(fake.whole()).not.toContain(TOKEN);
});

test.each(['.env', 'vault/a.txt'])('a tag or an id is no way round the guard on %s', async (name) => {
  const { refusedOf, git, fake } = await startRepository({
    files: { [name]: `KEY=${TOKEN}\n`, 'vault/b.txt': `KEY=${TOKEN}\n`, 'src/a.ts': 'KEY\n' },
    settings: { permissions: { deny: ['Read(vault/**)'] } },
  });
  git('tag', 'light', `HEAD:${name}`);
  git('tag', '--annotate', '--message=Note', 'heavy', `HEAD:${name}`);
  git('tag', 'folder', 'HEAD:vault');
  git('tag', 'plain', 'HEAD:src/a.ts');
  git('rm', '-r', '--ignore-unmatch', name, 'vault');
  git('commit', '--message=Remove them');
  git('commit', '--allow-empty', '--message=Release');
  git('tag', '--annotate', '--message=Release', 'v1');
  // prettier-ignore
  const showing = [
    'git show light', 'git show heavy', 'git show --stat refs/tags/heavy', "git show 'heavy^{blob}'", 'git show -s --tags',
    'git cat-file -p light', 'git cat-file blob heavy', 'git diff plain light', 'git diff plain..heavy', 'git grep KEY light',
    'git show folder:b.txt', `git show ${git('rev-parse', 'folder').trim()}:b.txt`, 'git grep KEY folder',
    'git grep KEY HEAD~2:vault', "git tag --format='%(raw)'", 'git show $(git rev-parse light)',
  ];
  const harmless = [
    'git show v1',
    'git show v1:src/a.ts',
    "git diff 'v1^{tree}'",
    'git cat-file -t light',
    'git tag -n',
  ];
  expect(await refusedOf([...harmless, ...showing])).toEqual(showing);
  expect(fake.whole()).not.toContain(TOKEN);
});

test('a listing that feeds another command is judged by the names that it gives', async () => {
  const { refusedOf, fake } = await startRepository({ files: { '.env': TOKEN, 'src/a.ts': 'one\ntwo\n' } });
  const showing = ['git ls-files | xargs cat', 'git show $(git rev-parse HEAD)'];
  const harmless = ['find src -name "*.ts" | xargs wc -l | sort -n | tail', 'git diff $(git merge-base HEAD main)'];
  expect(await refusedOf([...harmless, ...showing])).toEqual(showing);
  expect(fake.whole()).toContain('2 src/a.ts');
  expect(fake.whole()).not.toContain(TOKEN);
});
