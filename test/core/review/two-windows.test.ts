import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WriteLocks } from '../../../src/workspace/write-locks';
import { makeScratch } from '../../support/scratch';
import { edit, read, startTools } from '../../support/tools';
import { LINES } from './two-hunks';

test('two windows that accept into one file at the same instant lose neither write', async () => {
  const first = await startTools({ f: LINES });
  // A second copy of every module shares nothing with the first but the disk, as another process would.
  vi.resetModules();
  const { startAgent } = await import('../../support/agent');
  const second = await startAgent({ host: { roots: [first.root] }, env: { HOME: first.home } });
  await first.run(read('f'), edit('f', 'one', 'ONE'));
  await second.turn([read('f'), edit('f', 'five', 'FIVE')]);
  await Promise.all([first.decide('accept'), second.decide('accept')]);
  // The one that came second may have been asked to look again.
  for (const window of [first, second]) await window.decide('accept');
  expect(first.read('f')).toBe(LINES.replace('one', 'ONE').replace('five', 'FIVE'));
});

test('a lock that a dead process left holds nobody up', async () => {
  const scratch = makeScratch({});
  onTestFinished(scratch.remove);
  const folder = scratch.at('locks');
  const locks = new WriteLocks(folder);
  const [name] = await locks.holding('f', async () => fs.readdirSync(folder));
  fs.writeFileSync(path.join(folder, name), String(2 ** 30));
  expect(await locks.holding('f', async () => 'written')).toBe('written');
  expect(fs.readdirSync(folder)).toEqual([]);
});
