import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

const chipLabels = async (editor) => (await editor.chips.allInnerTexts()).map((label) => label.trim());

test('chips show what will be sent, and a removed one is not sent', async () => {
  const editor = await startEditor({ files: { 'poem.txt': 'roses\nviolets\nsugar\n' }, script: ['First.', 'Second.'] });
  await editor.openChat();
  await editor.openFile('poem.txt');
  await editor.selectLines(1, 2);
  await eventually(async () => expect(await chipLabels(editor)).toEqual(['poem.txt:1-2', 'poem.txt']));

  await editor.button('Remove poem.txt:1-2').click();
  await eventually(async () => expect(await chipLabels(editor)).toEqual(['poem.txt']));
  await editor.send('one');
  await editor.sees('First.');
  expect(editor.fake.newest()).toMatch(/<ide_opened_file[^]*poem\.txt/);
  expect(editor.fake.newest()).not.toContain('violets');

  await editor.openFile('poem.txt');
  await editor.selectLines(3);
  await editor.send('two');
  await editor.sees('Second.');
  expect(editor.fake.newest()).toContain('<ide_selection path="poem.txt" lines="3">\nsugar\n</ide_selection>');
});

test('.env and git-ignored files are never attached on their own', async () => {
  const editor = await startEditor({
    files: {
      '.env': 'TOKEN=hush-one\n',
      '.gitignore': 'local.txt\n',
      'local.txt': 'hush-two\n',
      'open.txt': 'hello\n',
    },
    git: true,
    settings: { 'search.useIgnoreFiles': false, 'workbench.editor.enablePreview': false },
    script: ['.env', 'local.txt', 'open.txt'].map((name) => `Answer beside ${name}`),
  });
  await editor.openChat();
  for (const name of ['.env', 'local.txt', 'open.txt']) {
    await editor.openFile(name);
    await editor.selectLines(1);
    await editor.send('what is this?');
    await editor.sees(`Answer beside ${name}`);
  }
  const sent = [0, 1, 2].map((index) => editor.fake.newest(index)).join('\n');
  expect(sent).not.toContain('hush');
  expect(sent.match(/<ide_[^]*?<\/ide_\w+>/g).join()).not.toMatch(/\.env|local\.txt/);
  expect(sent).toContain('<ide_selection path="open.txt" lines="1">\nhello');
  expect(await chipLabels(editor)).toEqual(['open.txt']);
});

test('in Restricted Mode the agent only reads, until the folder is trusted', async () => {
  const read = call('Read', { file_path: 'a.txt' });
  const edit = () => call('Edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' });
  const refused = [edit(), call('Bash', { command: 'touch ran' })];
  const editor = await startEditor({
    trusted: false,
    files: { 'a.txt': 'old\n', '.claude/settings.json': { permissions: { allow: ['Bash'] } } },
    script: [read, refused, 'I could only read.', edit(), 'Now it is staged.'],
  });
  await editor.openChat();
  const notice = editor.panel.getByText('Restricted Mode: Redline only reads');
  await notice.waitFor();
  await editor.send('change it');
  await editor.sees('I could only read.');
  expect(editor.fake.resultOf(read).text).toContain('old');
  for (const each of refused) expect(editor.fake.resultOf(each).text).toContain('Restricted Mode');
  expect(editor.exists('ran')).toBe(false);

  await editor.trust();
  await notice.waitFor({ state: 'hidden' });
  await editor.send('try again');
  await editor.sees('Now it is staged.');
  await editor.button('Accept all').click();
  await eventually(() => expect(editor.read('a.txt')).toBe('new\n'));
});
