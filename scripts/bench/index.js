// npm run bench [-- NAME...] [--profile]: the benchmarks of docs/performance.md.
import os from 'node:os';
import { ensureDependencies, main, packageExtension, run, SetupError } from '../lib/run.js';

/** In a real editor. Each is a file in scenes/. */
const SCENES = ['start', 'stream', 'long', 'large', 'mentions', 'history', 'editing'];
/** Without one. */
const SCRIPTS = ['permissions', 'checkpoints', 'features'];

async function play(name, profile) {
  const [{ Report }, { withStage }, { figures, options, scene }] = await Promise.all(
    ['./report.js', './stage.js', `./scenes/${name}.js`].map((file) => import(file)),
  );
  process.env.REDLINE_VSIX ||= packageExtension();
  const report = new Report(figures);
  await withStage(options, { record: report.record, profile }, scene);
  console.table(report.rows());
}

await main(async (args) => {
  const known = [...SCENES, ...SCRIPTS];
  const names = args.filter((name) => name !== '--profile');
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new SetupError(`There is no benchmark "${unknown}". Choose from: ${known.join(', ')}.`);
  ensureDependencies();
  for (const name of names.length > 0 ? names : known) {
    console.log(`\n${name} (${os.availableParallelism()} cores, load ${os.loadavg()[0].toFixed(1)})`);
    if (SCENES.includes(name)) await play(name, args.includes('--profile'));
    else run(process.execPath, [`scripts/bench/${name}.js`]);
  }
  return 0;
});
