import { expect, test } from 'vitest';
import { eventually } from '../support/agent';
import { openPanel } from './page';

const DECOMPOSED = 'tài-liệu/mã.ts'.normalize('NFD');
/** What a reply says, and the place that it links to, if any. */
const CASES = [
  ['tài-liệu/mã.ts:1', 'tài-liệu/mã.ts', 1],
  [`${DECOMPOSED}:2`, DECOMPOSED, 2],
  [`\`${DECOMPOSED}\``, DECOMPOSED],
  ['`tài liệu/mã nguồn.ts:3`', 'tài liệu/mã nguồn.ts', 3],
  ['`my notes.md:4`', 'my notes.md', 4],
  ['[here](<tài liệu/mã nguồn.ts#L5>)', 'tài liệu/mã nguồn.ts', 5],
  [`[here](${encodeURI('文档/说 明.md')}#L6)`, '文档/说 明.md', 6],
  ['見て、資料/データー.ts:7です。', '資料/データー.ts', 7],
  ['`문서/파일.ts:8`', '문서/파일.ts', 8],
  ['`c:\\Users\\Đức Anh\\a.ts:9`', 'c:\\Users\\Đức Anh\\a.ts', 9],
  ['`at run (src/a.ts:10)`', 'src/a.ts', 10],
  ['`node src/a.js`'],
  ['`bin/run a.txt`'],
];

test('a link names the whole file, with accents, spaces or CJK', async () => {
  const { page, ask, shows, sent } = await openPanel({
    script: [`${CASES.map(([text]) => text).join('\n\n')}\n\nEnd.`],
  });
  await ask();
  await shows('End.');
  for (const link of await page.getByRole('link').all()) await link.press('Enter');
  const places = CASES.filter(([, path]) => path).map(([, path, line]) => ({ type: 'openFile', path, line }));
  await eventually(() => expect(sent('openFile')).toEqual(places));
});
