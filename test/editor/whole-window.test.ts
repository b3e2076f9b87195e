// What the core and extension-host suites prove in parts, seen once from the user's side.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { pdf } from '../core/media/samples';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

const editing = (file_path, old_string, new_string) => [
  call('Read', { file_path }),
  call('Edit', { file_path, old_string, new_string }),
];

test('Explain, Add to Chat, a rename by the language service, and a file opened at a line', async () => {
  const cart = "import { price } from './price';\nprice(3);\n";
  const editor = await startEditor({
    files: {
      'tsconfig.json': { compilerOptions: { strict: true, lib: ['es5'], types: [] } },
      'price.ts': 'export function price(count: number) {\n  return count * 2;\n}\n',
      'cart.ts': cart,
      'label.ts': 'export const label: string = 1;\n',
    },
  });
  const { fake, panel } = editor;
  await editor.openFile('label.ts');
  await editor.page.locator('.squiggly-error').first().waitFor();
  await editor.openFile('price.ts');
  await editor.selectLines(2);
  fake.script('It doubles.');
  await editor.contextMenu('Explain');
  await editor.sees('It doubles.');
  expect(fake.newest(0)).toContain('return count * 2;');

  await editor.openFile('price.ts');
  await editor.selectLines(1);
  await editor.contextMenu('Add to Chat');
  await editor.chips.getByText('price.ts:1').first().waitFor();
  const place = { filePath: 'price.ts', line: 1, query: 'price' };
  const references = call('LSP', { operation: 'findReferences', ...place });
  fake.script(
    references,
    call('LSP', { operation: 'rename', newName: 'cost', ...place }),
    call('OpenFile', { file_path: 'cart.ts', line: 2 }),
    'Renamed.',
  );
  await editor.send('Rename it');
  await panel.getByText('Not applied yet: 2 files').waitFor();
  await editor.activeTab.getByText('cart.ts').waitFor();
  expect([fake.resultOf(references).text, editor.read('cart.ts')]).toEqual([
    expect.stringContaining('cart.ts:2'),
    cart,
  ]);
  await editor.button('Accept all').click();
  await eventually(() => expect(editor.read('cart.ts')).toBe("import { cost } from './price';\ncost(3);\n"));
});

test('two conversations on one file, and a rewind inside a nested repository', async () => {
  const editor = await startEditor({
    files: { 'a.txt': 'one\n\n\ntwo\n', 'inner/b.txt': 'old\n' },
    homeFiles: { '.claude/settings.json': { permissions: { allow: ['Bash'] } } },
    script: [
      editing('a.txt', 'one', 'ONE'),
      'First.',
      editing('a.txt', 'two', 'TWO'),
      'Second.',
      call('Bash', { command: 'echo new > inner/b.txt' }),
      'Third.',
    ],
  });
  const { panel, button, read } = editor;
  editor.git('init', '--quiet', 'inner');
  await editor.openChat();
  await editor.send('Raise the top');
  await editor.sees('First.');
  await editor.send('/clear');
  await panel.getByText('Raise the top').waitFor({ state: 'detached' });
  await editor.send('Raise the end');
  await editor.sees('Second.');
  await button('Accept all').click();
  await eventually(() => expect(read('a.txt')).toBe('one\n\n\nTWO\n'));

  await editor.send('Change the inner one');
  await panel.getByText('Applied: 1 file').waitFor();
  await panel.getByText('Change the inner one').hover();
  await button('Rewind to here').last().click();
  await button('Rewind files and conversation').click();
  await eventually(async () => expect(await editor.message.inputValue()).toBe('Change the inner one'));
  expect([read('inner/b.txt'), editor.exists('inner/.git/HEAD')]).toEqual(['old\n', true]);

  await editor.command('Redline: History');
  await panel.getByText('Raise the top').click();
  await editor.sees('First.');
  await button('Accept all').click();
  await eventually(() => expect(read('a.txt')).toBe('ONE\n\n\nTWO\n'));
});

test('a PDF is read, awkward files keep their bytes, and a failed write leaves its file whole', async () => {
  const awkward = (word) => ({
    'mixed.txt': Buffer.from(`a\r\nb\n${word}\r\nz`),
    'marked.txt': Buffer.from(`\ufeff${word}\n`),
    'wide.txt': Buffer.from(`\ufeff${word}\r\n`, 'utf16le'),
    'legacy.txt': Buffer.from(`caf\u00e9\n${word}\n`, 'latin1'),
  });
  const names = Object.keys(awkward(''));
  const reading = call('Read', { file_path: 'paper.pdf' });
  const editor = await startEditor({
    files: { ...awkward('old'), 'locked.txt': 'old\n', 'paper.pdf': await pdf(2) },
    script: [[reading, ...[...names, 'locked.txt'].flatMap((name) => editing(name, 'old', 'new'))], 'Staged.'],
  });
  await editor.openFile('legacy.txt');
  await editor.openChat();
  await editor.send('Renew them');
  await editor.panel.getByText('Not applied yet: 5 files').waitFor();
  expect(editor.fake.resultOf(reading).content.map((block) => block.type)).toContain('document');
  fs.chmodSync(editor.at('locked.txt'), 0o444);
  await editor.button('Accept all').click();
  await editor.sees(/locked\.txt.*read-only/);
  await editor.panel.getByText('Not applied yet: 1 file').waitFor();
  expect(names.map(editor.bytes)).toEqual(Object.values(awkward('new')));
  expect(editor.read('locked.txt')).toBe('old\n');
});
