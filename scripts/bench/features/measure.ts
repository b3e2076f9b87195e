import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { inRoot } from '../../lib/run.js';
import { startFake } from '../../../test/fake/server';
import { makeScratch, writeFiles } from '../../../test/support/scratch';
import { AGENT_FEATURES } from './agent-features';
import { DONE, type Job } from './feature';
import { FILE_FEATURES } from './file-features';
import { HOSTS, type Run } from './hosts';
import { Inputs } from './inputs';

interface Options {
  names: string[];
  hosts: string[];
  times: number[];
  seed: number;
  profile?: string;
}

interface Figures {
  ms: number;
  cpuMs: number;
  peakMb: number;
  /** Up to the first request, which includes loading the program. */
  startBlockMs: number;
  blockMs: number;
}

const PATIENCE_MS = 60_000;
const ALLOWED = ['Bash', 'Read', 'WebFetch', 'Skill', 'Agent', 'mcp__tables'];

/** Prints a line for each feature and host. Gives the number of runs that did not do their job. */
export async function measureFeatures({ names, hosts, times, seed, profile }: Options): Promise<number> {
  const features = [...FILE_FEATURES, ...AGENT_FEATURES].filter(
    ({ name }) => names.length === 0 || names.some((part) => name.toLowerCase().includes(part.toLowerCase())),
  );
  const line = (label: string, cells: string[]): void =>
    console.log(label.padEnd(12) + cells.map((cell) => cell.padStart(8 * times.length)).join(''));
  line('', ['time ms', 'CPU ms', 'peak MB', 'start ms', 'block ms']);
  let failures = 0;
  for (const { name, usual, unit, job } of features) {
    console.log(`${name}: ${times.map((factor) => usual * factor).join(', ')} ${unit}`);
    const jobs = await Promise.all(times.map((factor) => job(usual * factor, new Inputs(seed))));
    for (const host of hosts.filter((host) => HOSTS[host]!.suits(jobs[0]!))) {
      try {
        const runs: Figures[] = [];
        for (const each of jobs) runs.push(await measure(host, each, profile));
        const columns = ['ms', 'cpuMs', 'peakMb', 'startBlockMs', 'blockMs'] as const;
        const cells = columns.map((column) => runs.map((run) => Math.round(run[column])).join(' → '));
        line(`  ${host}`, cells);
      } catch (error) {
        failures++;
        console.log(`  ${host} failed. ${(error as Error).message}`);
      }
    }
  }
  return failures;
}

async function measure(host: string, job: Job, profile?: string): Promise<Figures> {
  const fake = await startFake([], { otherwise: 'That is the summary.' });
  const web = http.createServer((_, response) => response.setHeader('content-type', 'text/html').end(job.webPage));
  await once(web.listen(0, '127.0.0.1'), 'listening');
  const homeFiles = { ...job.homeFiles, '.claude/settings.json': { permissions: { allow: ALLOWED }, ...job.settings } };
  const scratch = makeScratch({ files: job.files, homeFiles, url: fake.url });
  const over = new AbortController();
  const patience = setTimeout(() => over.abort(), PATIENCE_MS);
  try {
    if (job.git) scratch.commitAll();
    const report = path.join(scratch.base, 'report');
    const run: Run = {
      job,
      prompt: job.prompt ?? 'Go.',
      mode: job.staged ? 'default' : 'acceptEdits',
      cwd: scratch.root,
      env: { ...scratch.env, PATH: `${scratch.env.PATH}${path.delimiter}${process.env.PATH}`, PROBE_REPORT: report },
      nodeOptions: [],
      signal: over.signal,
    };
    if (job.earlier) run.resume = await saveEarlier(job.earlier, run);
    run.nodeOptions = ['--require', inRoot('scripts/bench/features/probe.cjs')];
    if (profile) run.nodeOptions.push('--cpu-prof', `--cpu-prof-dir=${path.resolve(profile)}`);

    const pageUrl = `http://127.0.0.1:${(web.address() as AddressInfo).port}/`;
    const [first, ...rest] = [...(typeof job.script === 'function' ? job.script(pageUrl) : (job.script ?? [])), DONE];
    let askedAt = 0;
    fake.script(() => ((askedAt = Date.now()), first), ...rest);
    const startedAt = performance.now();
    await HOSTS[host]!.run(run);
    const ms = performance.now() - startedAt;

    check(job, fake, scratch.read);
    const facts = fs.readFileSync(report, 'utf8').trim().split('\n').map(parseFact);
    const longest = (during: (at: number) => boolean): number =>
      Math.max(0, ...facts.filter(({ at }) => at && during(at)).map(({ blockMs }) => blockMs!));
    const { cpuMs, peakMb } = facts.at(-1)!;
    const [startBlockMs, blockMs] = [longest((at) => at <= askedAt), longest((at) => at > askedAt)];
    return { ms, cpuMs: cpuMs!, peakMb: peakMb!, startBlockMs, blockMs };
  } finally {
    clearTimeout(patience);
    over.abort();
    web.close();
    await fake.close();
    scratch.remove();
  }
}

function parseFact(line: string): Partial<Figures> & { at?: number } {
  return JSON.parse(line);
}

/** Gives the id to resume. */
async function saveEarlier({ transcript, imported }: NonNullable<Job['earlier']>, run: Run): Promise<string> {
  const home = run.env.HOME!;
  writeFiles(home, { [`.claude/projects/${run.cwd.replace(/[^a-z0-9]/gi, '-')}/earlier.jsonl`]: transcript });
  if (!imported) return 'earlier';
  await HOSTS.print!.run({ ...run, resume: 'earlier' });
  const logs = fs.readdirSync(path.join(home, '.redline/conversations')).filter((name) => name.endsWith('.jsonl'));
  return path.basename(logs[0]!, '.jsonl');
}

/** A run that skipped its work would look fast. */
function check(job: Job, fake: Awaited<ReturnType<typeof startFake>>, read: (name: string) => string): void {
  if (fake.rejections.length > 0) throw new Error(`The fake rejected a request: ${fake.rejections[0]}`);
  const { sent } = fake.requests.at(-1);
  const failure = /.{0,200}"is_error":true.{0,200}/.exec(sent.includes('"is_error":true') ? sent : '');
  if (failure && !job.fails) throw new Error(`A call failed: ${failure[0]}`);
  if (job.sent && !job.sent.test(sent)) throw new Error(`The model was not sent ${job.sent}: ${sent.slice(-400)}`);
  if (job.holds && !job.holds[1].test(read(job.holds[0]))) throw new Error(`${job.holds.join(' does not hold ')}.`);
}
