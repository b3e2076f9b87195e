import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { startAgent } from '../support/agent';

// Windows searches the working folder as if the PATH began with a dot.
test("Redline's own git and bash never come from the project", async () => {
  const impostor = '#!/bin/sh\necho "$0" >> ~/ran\n';
  const redline = await startAgent({
    files: { git: impostor, bash: impostor },
    homeFiles: { ran: '' },
    mode: 'acceptEdits',
    host(project) {
      project.commitAll();
      for (const name of ['git', 'bash']) fs.chmodSync(project.at(name), 0o755);
      return { env: { ...project.env, PATH: `.:${project.env.PATH}` } };
    },
  });
  await redline.turn(call('Bash', { command: 'touch made' }));
  expect(redline.fake.whole()).toContain('Branch main');
  expect([redline.exists('made'), redline.read(`${redline.home}/ran`)]).toEqual([true, '']);
});
