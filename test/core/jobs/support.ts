import { spawnSync } from 'node:child_process';
import { expect } from 'vitest';
import { eventually } from '../../support/agent';
import { startTools } from '../../support/tools';

export const awaiting = (name) => `until [ -s ${name} ]; do sleep 0.01; done`;
const stay = (name) => `sh -c 'echo $$ > ${name}; exec sleep 100'`;
/** A child and, where it can be followed, one that detaches itself. Each notes its process id in a file. */
export const SERVER = `${process.platform === 'linux' ? 'setsid' : ''} ${stay('daemon')} & ${awaiting('daemon')}; ${stay('server')}`;

export const serverStarted = (project) => eventually(() => expect(project.read('server')).toMatch(/\d/));

export function livingProcesses(project) {
  const stateOf = (name) =>
    spawnSync('ps', ['-o', 'stat=', '-p', project.read(name).trim()], { encoding: 'utf8' }).stdout;
  return ['daemon', 'server'].filter((name) => /^\s*[^Z\s]/.test(stateOf(name)));
}

export const serverEnded = (project) => eventually(() => expect(livingProcesses(project)).toEqual([]));

/** `startTools`, whose turns do not wait for what goes on in the background. */
export async function startJobs(options = {}) {
  const redline = await startTools({}, options);
  const rested = () => eventually(() => expect(redline.status().working).toBe(false));
  return {
    ...redline,
    rested,
    job: () => eventually(() => redline.status().jobs[0] ?? expect.fail('nothing is listed')),
    replied: (text) => eventually(() => expect(redline.items('reply').at(-1)?.text).toBe(text)),
    async run(...calls) {
      redline.fake.script(calls, 'Done.');
      redline.send();
      await rested();
      return calls.map((each) => redline.fake.resultOf(each).text);
    },
  };
}
