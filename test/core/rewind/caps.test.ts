import fs from 'node:fs';
import { expect, test } from 'vitest';
import { bash } from '../../support/tools';
import { startRewind } from './support';

/** Files of nothing but a hole take no room on the disk. */
const TEN_MB = 10 * 2 ** 20;

test('a folder of more than 1 GB is not copied, its command runs, and that is said', async () => {
  const { run, preview, at, write, exists, home } = await startRewind();
  for (let index = 0; index < 103; index++) {
    write(`big${index}`, '');
    fs.truncateSync(at(`big${index}`), TEN_MB);
  }
  await run(bash('touch made'));
  expect(exists('made')).toBe(true);
  expect(await preview()).toMatchObject({ files: [], gaps: [expect.stringContaining('more than 1 GB')] });
  expect(fs.readdirSync(`${home}/.redline/checkpoints/objects`, { recursive: true })).toEqual([]);
});

test('what one command writes beyond 256 MB is named, and not stored', async () => {
  const { run, preview } = await startRewind();
  await run(bash(`for n in $(seq 10 37); do dd if=/dev/null of=big$n bs=1 seek=${TEN_MB}; done`));
  expect(await preview()).toMatchObject({ fileCount: 26, gaps: [expect.stringMatching(/recorded: big36\D+big37\./)] });
});
