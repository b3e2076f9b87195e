import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { NO_EDITOR } from '../../../src/workspace/editor';
import { eventually } from '../../support/agent';
import { writeFiles } from '../../support/scratch';
import { bash } from '../../support/tools';
import { crowd, lines, pausing, rewinding, startRewind, TEN } from './support';

const ODD_FILES = {
  '.gitattributes': '* text=auto eol=lf ident\n*.bin filter=lfs\n*.u16 working-tree-encoding=UTF-16LE\n',
  'crlf.txt': 'one\r\n$Id: kept $\r\nmixed\nend',
  'marked.txt': '\ufeffmarked\n',
  'wide.u16': Buffer.from('\ufeffwide\r\n', 'utf16le'),
  'old.txt': Buffer.from('caf\xe9\n', 'latin1'),
  'image.bin': Buffer.from([0, 255, 13, 10, 0, 1]),
  'a "b"\n*é.txt': 'odd name\n',
  'src/deep/a.txt': TEN,
  'other/a.txt': 'another\n',
  'run.sh': 'echo\n',
  empty: '',
};

describe.each([
  ['a few files', {}],
  ['a packed baseline', crowd()],
])('among %s', (_, others) => {
  test.each([
    ['sed and rm', 'sed -i s/e/E/ crlf.txt marked.txt src/deep/a.txt; rm old.txt'],
    ['everything removed', 'rm -rf ./* .gitattributes'],
    ['new files and folders', 'mkdir -p x/y; echo 1 > x/y/z; cp -p old.txt copy.txt; echo more >> image.bin'],
    ['moves', 'mv src lib; mv crlf.txt marked.txt'],
    ['run bits', 'chmod -x run.sh; chmod +x crlf.txt'],
    ['links', 'ln -sfn old.txt link; ln -s nowhere dangling; ln -sf empty marked.txt'],
    ['a link that becomes a file', 'rm link; echo text > link'],
    ['a folder that becomes a link', 'rm -r src/deep; ln -s ../other src/deep'],
    ['a file and a folder that swap kinds', 'rm -r empty src; mkdir empty; echo 1 > empty/x; echo 2 > src'],
    ['another encoding', 'echo café > old.txt; echo wide > wide.u16; echo text > image.bin'],
  ])('a rewind and its undoing are exact after %s', async (_name, command) => {
    const { at, run, rewind, undoRewind, exactly, notices } = await startRewind({ ...ODD_FILES, ...others });
    fs.chmodSync(at('run.sh'), 0o755);
    fs.symlinkSync('crlf.txt', at('link'));
    const before = exactly();
    await run(bash(command));
    const after = exactly();
    expect(after).not.toEqual(before);
    await rewind();
    expect([exactly(), notices()]).toEqual([before, []]);
    await undoRewind();
    expect(exactly()).toEqual(after);
  });

  test('nested repositories and submodules are covered, and no .git or hook is touched', async () => {
    const redline = await startRewind(
      { 'a.txt': 'a\n', 'nested/b.txt': 'b\n', 'nested/inner/c.txt': 'c\n', ...others },
      { homeFiles: { '.gitconfig': '[core]\nautocrlf = true\nexcludesFile = ~/ignored\n', ignored: '*.txt\n' } },
    );
    const { at, git, run, rewind, exactly } = redline;
    for (const folder of ['nested/inner', 'nested']) {
      git('-C', folder, 'init', '--quiet');
      git('-C', folder, 'commit', '--quiet', '--allow-empty', '--message=Start');
    }
    git('-C', 'nested', 'submodule', 'add', '--force', './inner', 'inner');
    git('-C', 'nested', 'submodule', 'absorbgitdirs');
    redline.commitAll();
    git('config', 'core.fsmonitor', `touch ${at('monitor-ran')}`);
    const before = exactly();
    await run(bash('echo 1 >> a.txt; rm nested/b.txt; echo 2 > nested/inner/c.txt; echo 3 > nested/inner/new.txt'));
    expect(redline.shown()).toHaveLength(4);
    await rewind();
    expect(exactly()).toEqual(before);
  });

  test('a private file comes back private', async () => {
    const { at, run, rewind } = await startRewind({ key: 'secret\n', ...others });
    fs.chmodSync(at('key'), 0o600);
    await run(bash('rm key'));
    await rewind();
    expect(fs.statSync(at('key')).mode & 0o777).toBe(0o600);
  });
});

test('what the user made, or began to ignore, after a checkpoint stays', async () => {
  const { run, write, rewind, tree } = await startRewind({ '.gitignore': lines('a', 'b') });
  await run(bash('echo 1 > made.txt; sed -i 1s/a/A/ .gitignore'));
  write('data/mine.csv', 'precious\n');
  write('notes.txt', 'mine\n');
  write('.gitignore', lines('A', 'b', 'data/'));
  await rewind();
  expect(tree()).toEqual({
    '.gitignore': lines('a', 'b', 'data/'),
    'data/mine.csv': 'precious\n',
    'notes.txt': 'mine\n',
  });
});

test.each([
  ['stops being ignored', 'rm .gitignore', 'data/mine.csv'],
  ['stops being ignored and is rewritten', 'rm .gitignore; sed -i s/p/p/ data/mine.csv', 'data/mine.csv'],
  ['is moved out of an ignored folder', 'mv data/mine.csv .', 'mine.csv'],
])('a file that %s is not taken for a new one', async (_, command, place) => {
  const { turn, run, rewind, read } = await startRewind({ '.gitignore': 'data/\n', 'data/mine.csv': 'precious\n' });
  await turn();
  await run(bash(command));
  await rewind();
  expect([read(place), read('.gitignore')]).toEqual(['precious\n', 'data/\n']);
});

test('a file that begins to be ignored is not taken for a deleted one', async () => {
  const { run, shown } = await startRewind({ 'log.txt': 'kept\n' });
  await run(bash('echo log.txt > .gitignore'));
  expect(shown()).toEqual(['create .gitignore']);
});

test('large files are named, and ignored ones are left', async () => {
  const large = Buffer.alloc(11 * 2 ** 20);
  const files = { '.gitignore': 'out/\n', 'large.bin': large, 'still.bin': large };
  const { run, preview, rewind, exists, news } = await startRewind(files);
  const command = 'echo 1 >> large.bin; mkdir out node_modules; touch out/a node_modules/b c';
  await run(bash(command));
  expect(await preview()).toMatchObject({
    files: [{ label: 'c', action: 'delete' }],
    commands: [command],
    gaps: [expect.stringMatching(/not recorded: large.bin\.$/)],
  });
  await rewind();
  expect(['large.bin', 'out/a', 'node_modules/b', 'c'].map(exists)).toEqual([true, true, true, false]);
  expect(await news()).toContain('not recorded: large.bin');
});

test('of thousands of files, the altered ones come first, and the rest is counted', async () => {
  const { run, preview, shown, notices } = await startRewind({ 'z.txt': 'old\n' });
  await run(bash('mkdir many; cd many; seq 5100 | xargs touch; cd ..; echo new > z.txt'));
  expect(shown()).toHaveLength(200);
  expect(shown()).toContain('edit z.txt');
  expect(notices()).toEqual([expect.stringContaining('and 4,795 more')]);
  expect(await preview()).toMatchObject({ fileCount: 5000, gaps: [expect.stringContaining('and 96 more')] });
});

test('every root is covered, also one that the first ignores', async () => {
  const files = {
    '.gitignore': 'child/\n',
    'a.txt': 'a\n',
    'child/b.txt': 'b\n',
    'plain/c.txt': 'c\n',
    '../second/d.txt': 'd\n',
  };
  const host = ({ root, at }) => ({ roots: [root, ...['child', 'plain', '../second'].map(at)] });
  const { run, rewind, read } = await startRewind(files, { host });
  const names = Object.keys(files).slice(1);
  await run(bash(`sed -i 's/$/!/' ${names.join(' ')}`));
  expect(names.map(read).join('')).toBe('a!\nb!\nc!\nd!\n');
  await rewind();
  expect(names.map(read).join('')).toBe('a\nb\nc\nd\n');
});

test('two windows scan one folder at once', async () => {
  const first = await startRewind({ 'a.txt': 'a\n', 'b.txt': 'b\n', ...crowd() });
  const second = rewinding(await first.open());
  const slow = pausing(first, 'echo A > a.txt');
  first.fake.script(bash(slow.command));
  first.send();
  await eventually(slow.hasPaused);
  // So much that the second window replaces the baseline which the first is using.
  writeFiles(first.root, crowd(210, 'more'));
  await second.turn(bash('echo B > b.txt'));
  await second.rewind();
  fs.rmSync(first.at('more'), { recursive: true });
  first.fake.script('Done.');
  slow.release();
  await first.idle();
  expect((await first.preview()).files.map(({ label }) => label)).toEqual(['a.txt']);
  await first.rewind();
  expect(['a.txt', 'b.txt'].map(first.read)).toEqual(['a\n', 'b\n']);
});

test("what the user saves while a command runs is not the agent's", async () => {
  let tell;
  const editor = { ...NO_EDITOR, onUserWrite: (listener) => ((tell = listener), () => {}) };
  const redline = await startRewind({ 'mine.txt': 'old\n', 'both.txt': TEN }, { host: { editor } });
  const { at, read, write } = redline;
  const save = (name, text) => {
    tell(at(name), 'before');
    write(name, text);
    tell(at(name), 'after');
  };
  const slow = pausing(redline, 'sed -i s/a/A/ both.txt', 'sed -i s/j/J/ both.txt');
  const turn = redline.turn(bash(slow.command));
  await eventually(slow.hasPaused);
  save('mine.txt', 'new\n');
  save('both.txt', read('both.txt').replace('e', 'mine'));
  write('dragged/in.txt', 'mine\n');
  tell(at('dragged'), 'after');
  slow.release();
  await turn;
  expect(redline.changes('applied')).toMatchObject([{ label: 'both.txt', added: 2 }]);
  await redline.rewind();
  expect(redline.tree()).toEqual({
    'mine.txt': 'new\n',
    'both.txt': TEN.replace('e', 'mine'),
    'dragged/in.txt': 'mine\n',
  });
});

test.each(['announced', 'unannounced'])(
  'so is an %s save that is still under way when the command ends',
  async (kind) => {
    let tell, typed;
    const editor = {
      ...NO_EDITOR,
      document: (file) => (file.endsWith('mine.txt') ? typed : undefined),
      onUserWrite: (listener) => ((tell = listener), () => {}),
    };
    const redline = await startRewind({ 'mine.txt': 'old\n' }, { host: { editor } });
    const slow = pausing(redline, 'touch made');
    const turn = redline.turn(bash(slow.command));
    await eventually(slow.hasPaused);
    if (kind === 'announced') tell(redline.at('mine.txt'), 'before');
    else typed = { text: 'new\n', dirty: true, lineEnd: '\n' };
    redline.write('mine.txt', 'new\n');
    slow.release();
    await turn;
    expect(redline.shown()).toEqual(['create made']);
  },
);

test('a home folder is not scanned, and that is said', async () => {
  const { run, preview, home } = await startRewind({}, { host: ({ home }) => ({ roots: [home] }) });
  await run(bash('touch made'));
  expect(await preview()).toMatchObject({ files: [], gaps: [expect.stringContaining('home folder')] });
  expect(fs.existsSync(path.join(home, '.redline/checkpoints'))).toBe(false);
});

test("Redline's own folder is left out when it lies in the project", async () => {
  const host = ({ env, at }) => ({ env: { ...env, REDLINE_HOME: at('own [files]') } });
  const { run, shown } = await startRewind({}, { host });
  await run(bash('echo 1 > made'));
  expect(shown()).toEqual(['create made']);
});

test.each([
  ['rm small.txt', false],
  ['rm large.bin', true],
  ['rm node_modules/patched.js', true],
])('in Accept edits, `%s` asks only if no checkpoint would hold the file', async (command, asks) => {
  const files = { 'small.txt': 'a', 'large.bin': Buffer.alloc(11 * 2 ** 20), 'node_modules/patched.js': 'a' };
  const { last } = await startRewind(files, { settings: {}, host: { interactive: false } });
  expect((await last(bash(command))).includes('Denied')).toBe(asks);
});
