import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startProject } from '../support/agent';
import { runCommand } from '../support/command';

async function start() {
  const project = await startProject({ fakeOptions: { otherwise: 'Hello.' } });
  const folder = path.join(project.home, '.redline/cache');
  const answers = async () =>
    expect(await runCommand(project, ['-p', 'Hi'])).toEqual({ code: 0, stdout: 'Hello.\n', stderr: '' });
  const files = () => fs.readdirSync(folder).map((name) => path.join(folder, name));
  return { project, folder, answers, files };
}

test('compiled code is kept privately, used again, and dropped after a month', async () => {
  const { folder, answers, files } = await start();
  fs.mkdirSync(folder, { recursive: true });
  const old = path.join(folder, 'of-an-earlier-version');
  fs.writeFileSync(old, '');
  fs.utimesSync(old, 0, 0);
  await answers();
  expect(files()).not.toContain(old);
  expect(new Set(files().map((file) => fs.statSync(file).mode & 0o777))).toEqual(new Set([0o600]));
  // A cache that V8 rejects is written anew.
  const identities = () => files().map((file) => fs.statSync(file).mtimeMs);
  const before = identities();
  await answers();
  expect(identities()).toEqual(before);
});

test('a damaged cache is replaced, and a run needs none', async () => {
  const { folder, answers, files } = await start();
  await answers();
  for (const damage of [
    (file) => fs.truncateSync(file, 5000),
    (file) => fs.writeFileSync(file, 'nonsense'),
    (file) => fs.writeFileSync(file, fs.readFileSync(file).fill(0, 8192, 12_288)),
  ]) {
    files().forEach(damage);
    await answers();
    expect(Math.min(...files().map((file) => fs.statSync(file).size))).toBeGreaterThan(5000);
  }
  fs.rmSync(folder, { recursive: true });
  fs.writeFileSync(folder, '');
  await answers();
});

test('--version saves nothing', async () => {
  const { project } = await start();
  await runCommand(project, ['--version']);
  expect(fs.readdirSync(project.home)).toEqual([]);
});
