// npm test [-- suite... | file... | vitest's options], from a fresh clone.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import {
  build,
  ensureDependencies,
  inRoot,
  main,
  onPath,
  packageExtension,
  ROOT,
  SetupError,
  succeeds,
} from './lib/run.js';
import { ensureBrowser, ensureCodeServer, ensureTmux } from './lib/tools.js';

/** The suite that runs inside an extension host; all others are vitest's projects. */
const EXTENSION = 'extension';

/** A suite is chosen by its name or by a file in it. Other arguments are vitest's, and leave its projects only. */
function choose(args, projects) {
  const suites = [...projects, EXTENSION];
  const rest = args.filter((arg) => !suites.includes(arg));
  const named = suites.filter((suite) => args.some((arg) => arg === suite || arg.startsWith(`test/${suite}/`)));
  return { rest, chosen: named.length > 0 ? named : rest.length > 0 ? projects : suites };
}

/** A run that fails outside any test, such as on loading a file, still counts as a failure. */
const tally = (succeeded, passed, failed) => ({ passed, failed: succeeded ? failed : Math.max(failed, 1) });

function runVitest(projects, args) {
  const file = inRoot('.cache/vitest-results.json');
  fs.rmSync(file, { force: true });
  const succeeded = succeeds(process.execPath, [
    inRoot('node_modules/vitest/vitest.mjs'),
    'run',
    ...projects.map((project) => `--project=${project}`),
    ...['--reporter=default', '--reporter=json', `--outputFile.json=${file}`],
    ...args,
  ]);
  const results = fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')) : {};
  return tally(succeeded, results.numPassedTests ?? 0, results.numFailedTests ?? 0);
}

async function runExtensionSuite() {
  const child = spawn(process.execPath, ['scripts/test-extension.js'], {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text;
    process.stdout.write(text);
  });
  const [code] = await once(child, 'close');
  const [passed, failed] = [/^ok /gm, /^FAILED /gm].map((line) => output.match(line)?.length ?? 0);
  return tally(code === 0 && passed > 0, passed, failed);
}

await main(async (args) => {
  if (!onPath('git', 'git.exe')) throw new SetupError('The tests need git on PATH.');
  ensureDependencies();
  const { default: config } = await import('../vitest.config.js');
  const { chosen, rest } = choose(
    args,
    config.test.projects.map((project) => project.test.name),
  );

  if (chosen.includes('core')) ensureTmux();
  if (chosen.includes('editor') || chosen.includes('panel')) process.env.CHROMIUM_PATH = await ensureBrowser();
  if (chosen.includes('editor')) {
    ensureCodeServer();
    process.env.REDLINE_VSIX = packageExtension();
  } else build();

  const projects = chosen.filter((suite) => suite !== EXTENSION);
  const tallies = [];
  if (projects.length > 0) tallies.push(runVitest(projects, rest));
  if (chosen.includes(EXTENSION)) tallies.push(await runExtensionSuite());
  const [passed, failed] = ['passed', 'failed'].map((kind) => tallies.reduce((sum, each) => sum + each[kind], 0));
  console.log(`\n${passed} passed, ${failed} failed`);
  return failed === 0 && passed > 0 ? 0 : 1;
});
