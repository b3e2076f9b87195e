import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { call } from '../../fake/server';
import { startAgent } from '../../support/agent';
import { writeFiles } from '../../support/scratch';

/** Every instruction in these tests is a word of the form SAY_something. */
const said = (text) => [...text.matchAll(/SAY_(\w+)/g)].map((match) => match[1]);
const read = (file_path) => call('Read', { file_path });

async function saidAtFirst(options, prepare = (redline) => void redline) {
  const redline = await startAgent(options);
  prepare(redline);
  await redline.turn();
  return { ...redline, words: said(redline.fake.newest()) };
}

test('files stack from the most general to the most particular', async () => {
  const { words } = await saidAtFirst({
    homeFiles: { '.claude/CLAUDE.md': 'SAY_user', '.claude/rules/a/b.md': 'SAY_userRule' },
    files: {
      '../managed/CLAUDE.md': 'SAY_managed',
      '../managed/managed-settings.json': { claudeMd: 'SAY_managedKey' },
      '../CLAUDE.md': 'SAY_ancestor',
      'CLAUDE.local.md': 'SAY_local',
      'CLAUDE.md': 'SAY_project',
      'AGENTS.md': 'SAY_agents',
      '.claude/CLAUDE.md': 'SAY_hidden',
      '.claude/rules/style.md': '---\ndescription: x\n---\nSAY_rule',
      '.claude/settings.json': { claudeMd: 'SAY_notManaged' },
      'src/CLAUDE.md': 'SAY_nested',
    },
    host: ({ base }) => ({ managedFolder: path.join(base, 'managed') }),
  });
  expect(words.join(' ')).toBe('managed managedKey user userRule ancestor project hidden rule local');
});

test.each([
  [{ 'AGENTS.md': 'SAY_agents', 'AGENT.md': 'SAY_agent', 'CLAUDE.local.md': 'SAY_local' }, ['agents', 'local']],
  [{ 'AGENT.md': 'SAY_agent' }, ['agent']],
  [{ 'CLAUDE.md': '', 'AGENTS.md': 'SAY_agents' }, ['agents']],
  [{ '.claude/CLAUDE.md': '\ufeff\r\n<!-- later -->\r\n', 'AGENTS.md': ' ', 'AGENT.md': 'SAY_agent' }, ['agent']],
  [{ 'CLAUDE.md': '@AGENTS.md', 'AGENTS.md': 'SAY_agents' }, ['agents']],
  [{ 'CLAUDE.md': Buffer.from('\ufeffSAY_wide\r\n', 'utf16le') }, ['wide']],
])('%j', async (files, words) => expect((await saidAtFirst({ files })).words).toEqual(words));

describe('imports', () => {
  test('go four hops, survive cycles, and start at the importing file', async () => {
    const files = {
      'CLAUDE.md': 'See @docs/1.md, and @types/node or me@docs/5.md.',
      'docs/1.md': 'SAY_1 @2.md @../CLAUDE.md',
      'docs/2.md': 'SAY_2 (@./with\\ space.md#part)',
      'docs/with space.md': 'SAY_3 @4.md',
      'docs/4.md': 'SAY_4 @5.md @1.md',
      'docs/5.md': 'SAY_5',
    };
    expect((await saidAtFirst({ files })).words).toEqual(['1', '2', '3', '4']);
  });

  test('count wherever prose puts them', async () => {
    const written = [
      '"@d/0.md"',
      '@"d/1 x.md"',
      '[@d/2.md](d/2.md)',
      '|@d/3.md|',
      "@d/4.md's",
      '@d/5.md。好',
      '@d\\6.md',
    ];
    const names = ['0', '1 x', '2', '3', '4', '5', '6'];
    const files = Object.fromEntries(names.map((name) => [`d/${name}.md`, `SAY_${name}`]));
    const { words } = await saidAtFirst({ files: { ...files, 'CLAUDE.md': written.join(' ') } });
    expect(words.join('')).toBe('0123456');
  });

  test('do not count in code or comments, and comments stay only in code', async () => {
    const text =
      '`` @a.md `` <!-- SAY_hidden\n@a.md -->\n````md\n```\n@a.md <!-- SAY_fenced -->\n````\n@b.md `<!-- SAY_span -->` <!-- SAY_open';
    const files = { 'CLAUDE.md': text, 'a.md': 'SAY_a', 'b.md': 'SAY_b' };
    expect((await saidAtFirst({ files })).words).toEqual(['fenced', 'span', 'open', 'b']);
  });

  test("a repository's cannot reach outside it, a secret or a denied file, and the user is told once", async () => {
    const { words, notices, turn } = await saidAtFirst(
      {
        settings: { permissions: { deny: ['Read(private/**)'] } },
        homeFiles: { 'diary.md': 'SAY_diary', 'rules/a.md': 'SAY_linkedRule' },
        files: {
          'CLAUDE.md': 'SAY_project @~/diary.md @../home/diary.md @.env @private/a.md @link.md',
          '.env': 'SAY_env',
          'private/a.md': 'SAY_private',
          '.claude/keep': '',
        },
      },
      ({ at, home }) => {
        fs.symlinkSync(at('.env'), at('link.md'));
        fs.symlinkSync(path.join(home, 'diary.md'), at('CLAUDE.local.md'));
        fs.symlinkSync(path.join(home, 'rules'), at('.claude/rules'));
      },
    );
    expect(words).toEqual(['project']);
    await turn();
    expect(notices().filter((text) => text.includes('diary.md is left out'))).toHaveLength(1);
    expect(notices()).toHaveLength(6);
  });

  test("the user's own may lead anywhere, and an allow rule opens the way for a repository's", async () => {
    const { words } = await saidAtFirst({
      settings: { permissions: { allow: ['Read(~/team.md)'] } },
      homeFiles: { '.claude/CLAUDE.md': '@~/mine.md', 'mine.md': 'SAY_mine', 'team.md': 'SAY_team' },
      files: { 'CLAUDE.md': '@~/team.md' },
    });
    expect(words).toEqual(['mine', 'team']);
  });
});

describe('nested files and rules with paths', () => {
  const project = {
    homeFiles: { '.claude/rules/top.md': '---\npaths: *.md\n---\nSAY_top' },
    files: {
      '.claude/rules/api.md': '---\r\npaths:\r\n  - "src/**/*.{ts,tsx}"\r\n  - "!**/*.test.ts"\r\n---\r\nSAY_api',
      'src/CLAUDE.md': 'SAY_src',
      'src/deep/AGENTS.md': 'SAY_deep',
      'src/deep/a.ts': 'a',
      'src/a.test.ts': 'a',
      'docs/a.md': 'a',
    },
  };

  test('arrive once, with the result that touches a matching file', async () => {
    const { fake, turn } = await startAgent(project);
    const edit = call('Write', { file_path: 'NEW.md', content: 'b' });
    await turn(read('docs/a.md'), read('src/a.test.ts'), read('src/deep/a.ts'), edit, read('src/deep/a.ts'));
    expect(fake.requests.map((_, index) => said(fake.newest(index)).join())).toEqual([
      '',
      '',
      'src',
      'deep,api',
      'top',
      '',
    ]);
  });

  test.each(['@src/deep/a.ts', '@src/deep/a.ts#1-1'])('arrive with a mention of %s', async (mention) => {
    const { fake, send, idle } = await startAgent({ ...project, script: ['Seen.'] });
    send(`Explain ${mention}`);
    await idle();
    expect(said(fake.newest())).toEqual(['src', 'deep', 'api']);
  });

  test("a folder's own arrive with a mention of it", async () => {
    const { fake, send, idle } = await startAgent({ ...project, script: ['Seen.'] });
    send('Explain @src/deep/');
    await idle();
    expect(said(fake.newest())).toEqual(['src', 'deep']);
  });

  test('match globs as people write them', async () => {
    const wanted = [
      'app/(shop)/**',
      '["lib/**, app/**"]',
      '\n  lib/**\n  app/**',
      'app/\\(shop\\)/**',
      'app/*/[id]/**',
      'app\\**\\*.tsx',
      '**/*.tsx # pages',
      '**/*.{ts, tsx}',
      '(app|lib)/**',
    ];
    const rules = [...wanted, 'app/(admin)/**'].map((glob, index) => [
      `.claude/rules/${index}.md`,
      `---\npaths: ${glob}\n---\nSAY_${index}`,
    ]);
    const { fake, turn } = await startAgent({
      files: { ...Object.fromEntries(rules), 'app/(shop)/[id]/page.tsx': 'a' },
    });
    await turn(read('app/(shop)/[id]/page.tsx'));
    expect(said(fake.newest()).join('')).toBe('012345678');
  });

  test('arrive with a selection, stay across a reopen, and come again after compaction', async () => {
    const { fake, send, idle, at, conversation, open } = await startAgent({ ...project, script: ['Seen.'] });
    send('this', [{ kind: 'selection', path: at('src/deep/a.ts'), startLine: 1, endLine: 1, text: 'a' }]);
    await idle();
    expect(said(fake.newest())).toEqual(['src', 'deep', 'api']);
    await conversation.close();
    const reopened = await open(conversation.id);
    await reopened.turn();
    expect(fake.newest()).toBe('Go.');
    fake.script('A summary.');
    await reopened.handle({ type: 'compact' });
    await reopened.idle();
    await reopened.turn();
    expect(said(fake.whole())).toEqual(['src', 'deep', 'api']);
  });
});

test('an edit and a removal are each announced once, and a staged edit is neither', async () => {
  const { fake, turn, write, at } = await startAgent({ files: { 'CLAUDE.md': 'SAY_old' } });
  const heard = async (...steps) => (await turn(...steps), fake.newest());
  await turn();
  write('CLAUDE.md', 'SAY_newer');
  expect(await heard()).toMatch(/replace the earlier instructions from CLAUDE.md.*\n\nSAY_newer/);
  expect(await heard()).toBe('Go.');
  fs.rmSync(at('CLAUDE.md'));
  expect(await heard()).toContain('The instructions from CLAUDE.md no longer apply.');
  await turn(call('Write', { file_path: 'CLAUDE.md', content: 'SAY_staged' }));
  expect(await heard()).toBe('Go.');
});

test('claudeMdExcludes leaves files out, and what cannot be read is named', async () => {
  const { words, notices } = await saidAtFirst({
    settings: { claudeMdExcludes: ['**/rules/theirs/**'] },
    files: {
      'CLAUDE.md': 'x'.repeat(5 * 2 ** 20),
      '.claude/rules/theirs/a.md': 'SAY_theirs',
      '.claude/rules/ours.md': 'SAY_ours',
    },
  });
  expect(words).toEqual(['ours']);
  expect(notices()).toEqual([expect.stringMatching(/CLAUDE.md is left out.*larger than 4 MB/)]);
});

test('every root counts, and its rules hold for its own files', async () => {
  const rule = (word) => `---\npaths: src/**\n---\nSAY_${word}`;
  const { words, fake, turn, base } = await saidAtFirst(
    {
      files: { 'CLAUDE.md': 'SAY_one', '.claude/rules/a.md': rule('oneRule') },
      host: ({ root, base }) => ({ roots: [root, path.join(base, 'two')] }),
    },
    ({ base }) =>
      writeFiles(path.join(base, 'two'), {
        'CLAUDE.md': 'SAY_two',
        '.claude/rules/a.md': rule('twoRule'),
        'src/a': 'a',
      }),
  );
  expect(words).toEqual(['one', 'two']);
  await turn(read(path.join(base, 'two/src/a')));
  expect(said(fake.newest())).toEqual(['twoRule']);
});

test("in a project under the home folder, the user's rules still start at the project", async () => {
  const { fake, turn } = await startAgent({
    homeFiles: {
      '.claude/CLAUDE.md': 'SAY_user',
      '.claude/rules/a.md': '---\npaths: src/**\n---\nSAY_rule',
      'src/app/a': 'a',
      'src/app/src/a': 'a',
    },
    host: ({ home }) => ({ roots: [path.join(home, 'src/app')] }),
  });
  await turn(read('a'), read('src/a'));
  expect(fake.requests.map((_, index) => said(fake.newest(index)).join())).toEqual(['user', '', 'rule']);
});

test("Restricted Mode takes nothing of the repository's", async () => {
  const { fake, turn } = await startAgent({
    homeFiles: { '.claude/CLAUDE.md': 'SAY_user' },
    files: { 'CLAUDE.md': 'SAY_project', '.claude/rules/a.md': 'SAY_rule', 'src/CLAUDE.md': 'SAY_src', 'src/a': 'a' },
    host: { trusted: () => false },
  });
  await turn(read('src/a'));
  expect(said(fake.whole())).toEqual(['user']);
});
