// Names and text beyond ASCII, and a drive letter in either case.
import fs from 'node:fs';
import { rgPath } from '@vscode/ripgrep';
import { expect, test } from 'vitest';
import { PathRules } from '../../src/agent/permissions/path-rules';
import { MentionMenu } from '../../src/hosts/panel/mention-menu';
import { eventually, startAgent, startProject } from '../support/agent';
import { startTerminal } from '../support/terminal';
import { edit, grep, move, read, startTools, write } from '../support/tools';

async function start(files, options = {}) {
  const redline = await startAgent({ files, fakeOptions: { otherwise: 'Done.' }, ...options });
  const ask = async (text) => {
    redline.send(text);
    await redline.idle();
    return redline.fake.newest();
  };
  return { ...redline, ask };
}

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('a name that the disk has in %s is found in %s, and a rule still guards it', async (onDisk, typed) => {
  const names = { 'tài liệu/mã nguồn.md': 'OPEN', '한글.md': 'HANGUL', 'bí-mật.md': 'HUSH' };
  const { ask, agent, env, notices } = await start(
    Object.fromEntries(Object.entries(names).map(([name, text]) => [name.normalize(onDisk), text])),
    { settings: { permissions: { deny: ['Read(bí-mật.md)'.normalize(typed)] } } },
  );
  const sent = await ask('@"tài liệu/mã nguồn.md" @한글.md @bí-mật.md'.normalize(typed));
  expect(sent.match(/OPEN|HANGUL|HUSH/g)).toEqual(['OPEN', 'HANGUL']);
  expect(notices()).toHaveLength(1);

  const menu = new MentionMenu({ paths: agent.paths, ripgrep: async () => rgPath, env });
  for (const [query, text] of [
    ['nguồn', '@"tài liệu/mã nguồn.md"'],
    ['ma nguon', '@"tài liệu/mã nguồn.md"'],
    ['한글', '@한글.md'],
  ]) {
    let offered;
    await menu.answer(query.normalize(typed), [], (rows) => (offered = rows));
    expect(offered[0]?.text).toBe(text.normalize(onDisk));
  }
});

test.each([
  ['NFC', 'NFD'],
  ['NFD', 'NFC'],
])('tools find a name that the disk has in %s by its %s form, and rules see the real file', async (onDisk, typed) => {
  const [open, guarded, fresh] = ['tài liệu/mã.md', 'bí-mật.md', 'tài liệu/mới.md'];
  const { run, changes } = await startTools(
    { [open.normalize(onDisk)]: 'one\n', [guarded.normalize(onDisk)]: 'HUSH\n' },
    { settings: { permissions: { deny: [`Read(${guarded.normalize(onDisk)})`] } } },
  );
  const [text, found, refusal] = await run(
    read(open.normalize(typed)),
    grep('one', { path: 'tài liệu'.normalize(typed) }),
    read(guarded.normalize(typed)),
  );
  expect(text).toContain('one');
  expect(found).toContain(open.normalize(onDisk));
  expect(refusal).toMatch(/^Error: .*rule/s);
  await run(edit(open.normalize(typed), 'one', 'two'), write(fresh.normalize(typed), 'new\n'));
  expect(
    changes()
      .map(({ label }) => label)
      .sort(),
  ).toEqual([open.normalize(onDisk), 'tài liệu/'.normalize(onDisk) + 'mới.md'.normalize(typed)].sort());
});

// A Mac's disk takes the two forms for one name.
test.runIf(process.platform === 'linux')('a name that is on disk or staged as written means that file', async () => {
  const forms = (name) => ['NFC', 'NFD'].map((form) => name.normalize(form));
  const [[composed, decomposed], [renamed, original]] = [forms('é.md'), forms('ñ.md')];
  const { run } = await startTools({ [composed]: 'FIRST', [decomposed]: 'SECOND', [original]: 'THIRD' });
  await run(move(original, renamed));
  const texts = await run(read(composed), read(decomposed), read(renamed), read(original));
  expect(texts.join().match(/FIRST|SECOND|THIRD|does not exist/g)).toEqual([
    'FIRST',
    'SECOND',
    'THIRD',
    'does not exist',
  ]);
});

test('a mention may adjoin Chinese, Japanese or Korean words', async () => {
  const { ask, items } = await start({ '文件.md': '1', 'a.ts': '1\n2\n', 'データ.txt': '1', 'b.ts': '1', 'c.ts': '1' });
  await ask('请看@文件.md和@a.ts#2的内容。@データ.txtを見て、@b.ts를 me@c.ts');
  expect(items('tool').map(({ subject }) => subject)).toEqual(['文件.md', 'a.ts#2-2', 'データ.txt', 'b.ts']);
});

test('a path rule holds whichever case the drive letter has', () => {
  const rule = { tool: 'Edit', verdict: 'allow', scope: 'project', file: '', specifier: 'src/**' };
  const anchors = { folder: 'c:/work', roots: [], home: 'c:/me', claudeHome: 'c:/me/.claude' };
  const rules = new PathRules([rule], anchors, true);
  expect(['C:/work/src/a', 'c:/work/src/a', 'D:/work/src/a'].map((file) => rules.find(file))).toEqual([
    rule,
    rule,
    undefined,
  ]);
});

test('a file that was read under one spelling of its folder can be edited under another', async () => {
  const { at, turn, changes } = await start({ 'work/a.txt': 'one\n', 'work/b.txt': 'one\n' });
  // Where there are no drive letters, a link is the second spelling.
  fs.symlinkSync(at('work'), at('alias'));
  await turn(read('alias/a.txt'), [write('work/a.txt', 'two\n'), write('work/b.txt', 'two\n')]);
  expect(changes().map(({ label }) => label)).toEqual(['work/a.txt']);
});

test('the terminal chat edits by whole letters, and its cursor counts columns', { timeout: 90_000 }, async () => {
  const project = await startProject({ script: [`${'広'.repeat(70)} end.`] });
  const { type, press, shows, text, tmux } = await startTerminal(project);
  const cursorAt = (place) =>
    eventually(() => expect(Number(tmux('display-message', '-p', '#{cursor_x}'))).toBe(place));
  const decomposed = 'Việt'.normalize('NFD');
  // Telex takes letters back and sends new ones in one write.
  type(`Tieng\x7f\x7f\x7fếng ${decomposed} 日本😀`);
  await cursorAt(2 + 11 + 6);
  press('BSpace', 'Left');
  await cursorAt(2 + 11 + 2);
  press('Left', 'Left', 'Left', 'BSpace');
  await cursorAt(2 + 8);
  type('ệ'.normalize('NFD'));
  press('End');
  // The last of these would straddle the edge of the window.
  type('語'.repeat(45));
  await cursorAt(2 + 8);
  press('Enter');
  await shows('end.');
  expect(project.fake.newest().split('\n').at(-1)).toBe(`Tiếng ${decomposed} 日本${'語'.repeat(45)}`);
  expect(['語', '広', '日'].map((letter) => text().split(letter).length - 1)).toEqual([45, 70, 1]);
});
