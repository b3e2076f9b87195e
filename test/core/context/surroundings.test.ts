import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { gatherFrom, withoutLongWait } from '../../../src/context/source';
import { NO_EDITOR } from '../../../src/workspace/editor';
import { call } from '../../fake/server';
import { startAgent } from '../../support/agent';
import { writeFiles } from '../../support/scratch';

const read = (file_path) => call('Read', { file_path });
const part = (text, heading) => new RegExp(`${heading}[^\\n]*:\\n([^]*?)\\n</system-reminder>`).exec(text)?.[1];
const memoryOf = ({ home, root }) => path.join(home, '.claude/projects', root.replace(/[^a-z0-9]/gi, '-'), 'memory');

describe('memory', () => {
  test('is written and read at once, is not repeated to its writer, and starts the next conversation', async () => {
    const redline = await startAgent();
    const { fake, turn, changes, open } = redline;
    const file_path = path.join(memoryOf(redline), 'MEMORY.md');
    await turn(call('Write', { file_path, content: '- Tabs.\n' }));
    expect(fake.newest(0)).toContain(`Your memory of this project is ${memoryOf(redline)}.`);
    expect([fs.readFileSync(file_path, 'utf8'), changes()]).toEqual(['- Tabs.\n', []]);

    const next = await open();
    await next.turn(read(file_path), call('Edit', { file_path, old_string: 'Tabs', new_string: 'Spaces' }));
    expect(fake.newest(-3)).toContain('- Tabs.');
    await next.turn();
    expect(fake.newest()).toBe('Go.');
  });

  test.each([
    ['200 lines', Array.from({ length: 300 }, (_, line) => `line ${line + 1}`).join('\r\n'), /\nline 200\n\[Cut/],
    ['25 KB', `a${'é'.repeat(20_000)}`, /\naé{12499}\n\[Cut/],
  ])('is cut at %s', async (_, index, end) => {
    const { fake, turn } = await startAgent({
      settings: { autoMemoryDirectory: '~/notes' },
      homeFiles: { 'notes/MEMORY.md': index },
    });
    await turn();
    expect(fake.newest()).toMatch(end);
  });

  test("is shared by a repository's worktrees", async () => {
    const redline = await startAgent({
      host(project) {
        project.commitAll();
        project.git('worktree', 'add', '--quiet', '../tree');
        return { roots: [project.at('../tree')] };
      },
    });
    writeFiles(memoryOf(redline), { 'MEMORY.md': 'Shared.' });
    await redline.turn();
    expect(redline.fake.newest()).toContain('Shared.');
  });

  test.each([{ settings: { autoMemoryEnabled: false } }, { env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1' } }])(
    'is off with %j',
    async (options) => {
      const { fake, turn } = await startAgent(options);
      await turn();
      expect(fake.newest()).not.toContain('MEMORY.md');
    },
  );

  test('cannot be moved by a repository that is not trusted', async () => {
    const { fake, turn } = await startAgent({
      files: { '.claude/settings.json': { autoMemoryDirectory: '~/notes' } },
      homeFiles: { 'notes/MEMORY.md': 'Private.' },
    });
    await turn();
    expect(fake.newest()).not.toContain('Private.');
  });
});

describe('git and the file tree', () => {
  test('are sent once, and then only what changed', async () => {
    const files = { '.gitignore': 'dist\n*.log\n', 'dist/a.js': '', 'src/a é.ts': '', 'src/b.log': '', 'b.md': '' };
    const { fake, turn, commitAll, write, at } = await startAgent({ files });
    commitAll();
    await turn();
    expect(part(fake.newest(), 'Git status')).toBe('Branch main\nNo changes');
    expect(part(fake.newest(), 'Recent commits')).toMatch(/^\w+ Start$/);
    expect(part(fake.newest(), 'Recent files')).toBe('.gitignore, b.md, src/a é.ts');
    expect(part(fake.newest(), 'Top folders')).toBe('src/, .gitignore, b.md\nsrc/: a é.ts');
    await turn();
    expect(fake.newest()).toBe('Go.');

    write('src/c.ts', '');
    fs.rmSync(at('b.md'));
    await turn();
    expect(part(fake.newest(), 'Git status')).toBe('Branch main\n D b.md\n?? src/c.ts');
    expect(part(fake.newest(), 'Changes to the files')).toBe('-b.md, +src/c.ts');
    expect(fake.newest()).not.toMatch(/Recent commits|Top folders|Date/);
  });

  test('stay small in a large repository, and name nothing that is denied', async () => {
    const names = Array.from({ length: 900 }, (_, n) => (n % 2 ? `file-${n}.ts` : `p${n % 60}/q${n % 7}/f${n}.ts`));
    const { fake, turn, commitAll, write } = await startAgent({
      settings: { permissions: { deny: ['Read(a-merger*)'] } },
      files: Object.fromEntries(names.map((name) => [name, ''])),
    });
    commitAll();
    for (const name of ['a-merger/plan', 'a-merger.md', ...names.slice(0, 100)]) write(name, 'changed');
    await turn();
    expect(part(fake.newest(), 'Top folders').length).toBeLessThan(1100);
    expect(fake.newest()).not.toContain('merger');
    expect(Buffer.byteLength(JSON.stringify(fake.requests[0].body))).toBeLessThan(12_000);
  });

  test('git is not run in Restricted Mode', async () => {
    const { fake, turn, commitAll } = await startAgent({ host: { trusted: () => false } });
    commitAll();
    await turn();
    expect(fake.newest()).not.toContain('Git status');
  });
});

describe('a file that the agent has read', () => {
  const files = { 'a.txt': 'one\ntwo\nthree\nfour\nfive\n', 'b.txt': 'b\n' };
  const changed = (fake) => part(fake.newest(), 'Changed by the user');
  const edit = () => call('Edit', { file_path: 'a.txt', old_string: 'one', new_string: 'ONE' });

  test('is reported once when the user changes or deletes it', async () => {
    const { fake, turn, write, at } = await startAgent({ files });
    await turn([read('a.txt'), read('b.txt')]);
    write('a.txt', files['a.txt'].replace('two', '2'));
    fs.rmSync(at('b.txt'));
    await turn();
    expect(changed(fake)).toBe('a.txt\n@@ line 2\n-two\n+2\nb.txt (deleted)');
    await turn();
    expect(changed(fake)).toBeUndefined();
  });

  test('is reported between steps, unsaved as it is', async () => {
    let document;
    const { fake, turn } = await startAgent({ files, host: { editor: { ...NO_EDITOR, document: () => document } } });
    await turn(read('b.txt'), () => {
      document = { text: 'typed\n', dirty: true, lineEnd: '\n' };
      return call('Glob', { pattern: '*' });
    });
    expect(changed(fake)).toBe('b.txt\n@@ line 1\n-b\n+typed');
  });

  test.each(['accept', 'reject'])(
    "is reported for the user's own typing only, beside an edit that they %s",
    async (verdict) => {
      const { fake, turn, write, decide } = await startAgent({ files });
      await turn(read('a.txt'), edit());
      write('a.txt', files['a.txt'].replace('five', '5'));
      await decide(verdict);
      await turn();
      expect(changed(fake)).toBe('a.txt\n@@ line 5\n-five\n+5');
    },
  );

  test("is not reported for the agent's own edits and commands", async () => {
    const {
      fake,
      turn,
      read: onDisk,
    } = await startAgent({ files, settings: { permissions: { allow: ['Bash', 'Edit'] } } });
    await turn([read('a.txt'), read('b.txt')], edit(), call('Bash', { command: 'echo more >> b.txt' }));
    await turn();
    expect(onDisk('b.txt')).toBe('b\nmore\n');
    expect(fake.whole()).not.toContain('Changed by the user');
  });

  test('is named after a reopen, once', async () => {
    const { fake, turn, write, at, conversation, open } = await startAgent({ files });
    await turn([read('a.txt'), read('b.txt')]);
    await conversation.close();
    write('b.txt', 'new\n');
    fs.utimesSync(at('b.txt'), new Date(), new Date(Date.now() + 1000));
    const reopened = await open(conversation.id);
    await reopened.turn();
    expect(changed(fake)).toBe('b.txt');
    await reopened.turn();
    expect(changed(fake)).toBeUndefined();
  });

  test('is named but not quoted when it may hold secrets', async () => {
    const { fake, send, answer, idle, turn, write } = await startAgent({
      files: { '.env': 'A=1\n' },
      script: [read('.env'), 'Read.'],
    });
    send();
    await answer('allow');
    await idle();
    write('.env', 'A=secret\n');
    await turn();
    expect(changed(fake)).toBe('.env');
  });
});

test('a slow source does not hold a request up, and goes with the next one', async () => {
  let finish;
  const slow = new Promise((resolve) => (finish = resolve));
  const source = withoutLongWait(() => slow, 10);
  expect(await source({ afterUser: true })).toEqual([]);
  expect(await source({ afterUser: false })).toEqual([]);
  finish(['late']);
  await new Promise(setImmediate);
  expect(await source({ afterUser: false })).toEqual(['late']);
  expect(await source({ afterUser: false })).toEqual([]);
});

test('a source that fails costs its own items only', async () => {
  const warnings = [];
  const gather = gatherFrom([() => Promise.reject(new Error('no disk')), () => ['kept']], (text) =>
    warnings.push(text),
  );
  expect(await gather({})).toEqual(['kept']);
  expect(warnings).toEqual(['Some context was left out: no disk']);
});
