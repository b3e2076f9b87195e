import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { read, startTools } from '../../support/tools';
import { png } from './samples';

const outputs = [
  { output_type: 'stream', text: ['one\n', 'two\n'] },
  { output_type: 'error', ename: 'KeyError', evalue: 'x', traceback: ['\x1b[31mline 1\x1b[0m'] },
  { output_type: 'display_data', data: { 'image/png': png(4, 4).toString('base64'), 'application/json': {} } },
];
const cells = [
  { cell_type: 'markdown', id: 'top', metadata: {}, source: '# Café' },
  { cell_type: 'code', execution_count: 1, id: 'sum', metadata: { zoom: 1 }, outputs, source: ['a = 1\n', 'a'] },
];
/** With a number and an escape that parsing and printing would not give back. */
const saved = (list, indent = 1, lineEnd = '\n', start = '') =>
  start +
  `${JSON.stringify({ cells: list, nbformat: 4, nbformat_minor: 5 }, null, indent)}\n`
    .replace(/("zoom": ?1)/, '$1.0')
    .replace('é', '\\u00e9')
    .replaceAll('\n', lineEnd);
const editCell = (fields) => call('NotebookEdit', { notebook_path: 'n.ipynb', new_source: '', ...fields });

test('Read gives cells with their ids and outputs, a page at a time, and a broken notebook as text', async () => {
  const { run, fake } = await startTools({ 'n.ipynb': saved(cells), 'broken.ipynb': '<<<<<<< HEAD\n' });
  const whole = read('n.ipynb');
  const [text, page, broken] = await run(whole, read('n.ipynb', { limit: 1 }), read('broken.ipynb'));
  expect(text).toContain('<cell id="sum" type="code">\na = 1\na\n<output>\none\ntwo\nKeyError: x\nline 1\n');
  expect(fake.resultOf(whole).content.map(({ type }) => type)).toEqual(['text', 'text', 'image']);
  expect(page).toBe('<cell id="top" type="markdown">\n# Café\n</cell>\n[Cells 1-1 of 2. Go on with offset 2.]');
  expect(broken).toBe('1\t<<<<<<< HEAD');
});

test.each([
  [1, '\n', ''],
  [2, '\r\n', '\ufeff'],
  [0, '\n', ''],
])('NotebookEdit is staged and keeps every other byte (indent %i, %j)', async (...style) => {
  const redline = await startTools({ 'n.ipynb': saved(cells, ...style) });
  const [, , inserted] = await redline.run(
    read('n.ipynb'),
    editCell({ cell_id: 'sum', new_source: 'b = "2"\nb' }),
    editCell({ edit_mode: 'insert', cell_id: 'top', cell_type: 'code', new_source: 'c' }),
  );
  expect(redline.read('n.ipynb')).toBe(saved(cells, ...style));
  await redline.decide('accept');
  const id = /new cell is (\w+)/.exec(inserted)[1];
  const added = { cell_type: 'code', execution_count: null, id, metadata: {}, outputs: [], source: ['c'] };
  expect(redline.read('n.ipynb')).toBe(saved([cells[0], added, { ...cells[1], source: ['b = "2"\n', 'b'] }], ...style));

  await redline.run(
    ...['top', 'sum'].map((cell_id) => editCell({ edit_mode: 'delete', cell_id })),
    editCell({ cell_id: id, cell_type: 'markdown', new_source: 'd' }),
  );
  await redline.decide('accept');
  expect(redline.read('n.ipynb')).toBe(saved([{ cell_type: 'markdown', id, metadata: {}, source: ['d'] }], ...style));
});

test('NotebookEdit refuses an unread or changed notebook, and an unknown cell', async () => {
  const { last, write, changes } = await startTools({ 'n.ipynb': saved([{ ...cells[0], id: undefined }]) });
  expect(await last(editCell({ cell_id: 'cell-0' }))).toBe('Error: Read n.ipynb before you edit it.');
  expect(await last(read('n.ipynb'), editCell({ cell_id: 'top' }))).toBe('Error: cell_id must be one of: cell-0');
  write('n.ipynb', saved(cells));
  expect(await last(editCell({ cell_id: 'top' }))).toContain('It has changed.');
  expect(changes()).toEqual([]);
});
