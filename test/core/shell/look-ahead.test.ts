import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { startAgent } from '../../support/agent';
import { on } from '../hooks/support';

/** How often `ls` was started for one command that needs its names. */
async function listings({ trusted = true, settings = undefined }) {
  const agent = await startAgent({
    files: { 'src/a.txt': 'one\n', '../bin/ls': '#!/bin/sh\nprintf x >> ~/runs\necho src/a.txt\n' },
    homeFiles: { runs: '' },
    mode: 'dontAsk',
    settings,
    host({ env, at }) {
      fs.chmodSync(at('../bin/ls'), 0o755);
      return { trusted: () => trusted, env: { ...env, PATH: `${at('../bin')}:${env.PATH}` } };
    },
  });
  await agent.turn(call('Bash', { command: 'ls src/* | xargs wc -l' }));
  return agent.read(`${agent.home}/runs`).length;
}

test('a listing runs in advance only where it could run by itself', async () => {
  expect(await listings({})).toBe(2);
  expect(await listings({ trusted: false })).toBe(0);
  expect(await listings({ settings: { permissions: { deny: ['Bash(ls *)'] } } })).toBe(0);
  expect(await listings({ settings: { permissions: { ask: ['Bash'] } } })).toBe(0);
  expect(await listings({ settings: { hooks: { PreToolUse: on('exit 2', 'Bash') } } })).toBe(0);
});
