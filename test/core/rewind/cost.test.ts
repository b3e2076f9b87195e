import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { eventually } from '../../support/agent';
import { bash, edit } from '../../support/tools';
import { startRewind } from './support';

const REAL_GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

/** Puts a git first on the path that notes each scan, and holds it for as long as the file `hold` is there. */
async function withWatchedGit(more = {}) {
  const host = ({ base, env }) => {
    const scanning = `echo >> ${base}/scans; while [ -e ${base}/hold ]; do sleep 0.02; done`;
    fs.mkdirSync(`${base}/bin`, { recursive: true });
    const script = `#!/bin/sh\ncase $GIT_DIR in */checkpoints) ${scanning};; esac\nexec ${REAL_GIT} "$@"\n`;
    fs.writeFileSync(`${base}/bin/git`, script, { mode: 0o755 });
    return { env: { ...env, PATH: `${base}/bin:${env.PATH}` }, ...more };
  };
  const redline = await startRewind({ 'a.txt': 'a\n' }, { host });
  return { ...redline, hasScanned: () => redline.exists('../scans'), hold: () => redline.write('../hold', '') };
}

test('an unattended run scans only for a command that may write, and builds no net diff', async () => {
  const { run, hasScanned, shown, reopen, read } = await withWatchedGit({ interactive: false });
  expect((await run(edit('a.txt', 'a', 'A'), bash('cat a.txt | head -n 1'))).at(-1)).toBe('A');
  expect(hasScanned()).toBe(false);
  await run(bash('cat a.txt > b.txt'));
  expect([hasScanned(), shown()]).toEqual([true, []]);
  await (await reopen()).rewind(0);
  expect(read('a.txt')).toBe('a\n');
});

test('the first scan starts with the first turn, and holds up neither it nor Stop', async () => {
  const { hold, hasScanned, run, turn, items, handle, exists } = await withWatchedGit();
  hold();
  expect(await run(bash('cat a.txt'))).toEqual(['a']);
  await eventually(() => expect(hasScanned()).toBe(true));
  const waiting = turn(bash('touch made'));
  await eventually(() => expect(items('tool').at(-1)).toMatchObject({ subject: 'touch made', state: 'running' }));
  await handle({ type: 'stop' });
  await waiting;
  expect([exists('made'), items('tool').at(-1).brief]).toEqual([false, 'stopped']);
});

test('without git, edits still go back, and the preview says that commands do not', async () => {
  const host = ({ base, env }) => {
    fs.mkdirSync(path.join(base, 'bin'), { recursive: true });
    fs.symlinkSync('/bin/bash', path.join(base, 'bin/bash'));
    return { env: { ...env, PATH: path.join(base, 'bin') } };
  };
  const { run, preview, rewind, tree } = await startRewind({ 'a.txt': 'a\n' }, { host });
  await run(edit('a.txt', 'a', 'A'), bash('echo 1 > made'));
  expect((await preview()).gaps).toEqual([expect.stringContaining('git is not installed')]);
  await rewind();
  expect(tree()).toEqual({ 'a.txt': 'a\n', made: '1\n' });
});
