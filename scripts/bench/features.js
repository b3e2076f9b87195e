// Every feature through every host, at its usual size and at ten times that. It reads /proc, so it needs Linux.
// node scripts/bench/features.js [part of a name]... [--hosts print,sdk,serve,terminal] [--times 1,10] [--seed 1]
// With --profile FOLDER, each run leaves a CPU profile there. With --built, dist/ is taken as it is.
import { parseArgs } from 'node:util';
import { run } from '../lib/run.js';
import { importTypeScript } from '../lib/typescript.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    hosts: { type: 'string', default: 'print,sdk,serve,terminal' },
    times: { type: 'string', default: '1,10' },
    seed: { type: 'string', default: '1' },
    built: { type: 'boolean' },
    profile: { type: 'string' },
  },
});
if (!values.built) run(process.execPath, ['scripts/build.js']);
const { measureFeatures } = await importTypeScript('scripts/bench/features/measure.ts');
const failures = await measureFeatures({
  names: positionals,
  hosts: values.hosts.split(','),
  times: values.times.split(',').map(Number),
  seed: Number(values.seed),
  profile: values.profile,
});
process.exitCode = failures > 0 ? 1 : 0;
