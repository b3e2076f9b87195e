import { setTimeout as delay } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { call, say, think } from '../fake/server';
import { eventually, startProject } from '../support/agent';
import { runCommand, startCommand } from '../support/command';

const FLAGS = ['-p', '--permission-mode', 'acceptEdits'];

test(
  'a process killed at 20 random points resumes each time, and no command runs twice',
  { timeout: 300_000 },
  async () => {
    let steps = 0;
    let finishing = false;
    const work = () => {
      const step = ++steps;
      const calls = [
        call('Write', { file_path: `file-${step}.txt`, content: `whole ${step}\n`.repeat(20) }),
        call('Bash', { command: `echo ${step} >> ran.txt; sleep 0.03` }),
        call('Grep', { pattern: `whole ${step}` }),
      ];
      return { content: [think(`Step ${step}.`), say('Tiếp tục 😀'), ...calls], delayMs: 1 };
    };
    const project = await startProject({
      settings: { permissions: { allow: ['Bash'] } },
      fakeOptions: { otherwise: () => (finishing ? 'Resumed.' : work()) },
    });

    const points = await fc.sample(fc.record({ requests: fc.integer({ min: 1, max: 2 }), ms: fc.nat(150) }), {
      seed: 5,
      numRuns: 20,
    });
    for (const [round, { requests, ms }] of points.entries()) {
      const target = project.fake.requests.length + requests;
      const { child, finished, output } = startCommand(project, [
        ...FLAGS,
        ...(round ? ['--continue'] : []),
        `Message ${round}.`,
      ]);
      await eventually(() => expect(project.fake.requests.length, output.stderr).toBeGreaterThanOrEqual(target));
      await delay(ms);
      child.kill('SIGKILL');
      await finished;
    }

    finishing = true;
    expect(await runCommand(project, [...FLAGS, '--continue', 'Finish.'])).toMatchObject({
      code: 0,
      stdout: 'Resumed.\n',
    });
    for (const round of points.keys()) expect(project.fake.whole()).toContain(`Message ${round}.`);
    const ran = project.read('ran.txt').trim().split('\n');
    expect(ran).toEqual([...new Set(ran)]);
    for (const step of ran) expect(project.read(`file-${step}.txt`)).toBe(`whole ${step}\n`.repeat(20));
  },
);
