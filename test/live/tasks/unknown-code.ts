import { MANIFEST, untouched, type Task } from '../task';

export const unknownCode: Task = {
  name: 'an unknown codebase',
  prompt:
    'I am new here. In production, if every try of an e-mail job fails, how many seconds does it spend waiting ' +
    'between tries in all? Change nothing, and end with a line of the form "Answer: 123".',
  files: {
    'package.json': MANIFEST,
    // Out of date, as such files are.
    'README.md': '# Jobs\n\nA failed job is tried three times, ten seconds apart.\n',
    'config/default.json': '{ "retry": { "tries": 3, "firstWait": 10, "longestWait": 60 }, "queues": {} }\n',
    'config/production.json': '{ "retry": { "firstWait": 7 }, "queues": { "outbound": { "tries": 6 } } }\n',
    'config/staging.json': '{ "retry": { "firstWait": 1 }, "queues": { "outbound": { "tries": 2 } } }\n',
    'src/config.js': `import fs from 'node:fs';

const load = (name) => JSON.parse(fs.readFileSync(\`config/\${name}.json\`, 'utf8'));

export function retryPolicy(queue) {
  const layers = [load('default'), load(process.env.NODE_ENV)];
  return Object.assign({}, ...layers.map(({ retry }) => retry), ...layers.map(({ queues }) => queues[queue]));
}
`,
    'src/jobs/email.js': `export const email = { queue: 'outbound', run: (mailer, letter) => mailer.send(letter) };\n`,
    'src/jobs/report.js': `export const report = { queue: 'batch', run: (store, day) => store.summarise(day) };\n`,
    'src/worker.js': `import { setTimeout as sleep } from 'node:timers/promises';
import { retryPolicy } from './config.js';

export async function work(job, ...input) {
  const { tries, firstWait, longestWait } = retryPolicy(job.queue);
  for (let attempt = 1; ; attempt++) {
    try {
      return await job.run(...input);
    } catch (error) {
      if (attempt === tries) throw error;
      await sleep(1000 * Math.min(longestWait, firstWait * 2 ** (attempt - 1)));
    }
  }
}
`,
  },
  check: (project, answer) => ({
    'the answer is 7 + 14 + 28 + 56 + 60': /Answer\W+165\b/.test(answer),
    'nothing changed': untouched(project, '.'),
  }),
};
