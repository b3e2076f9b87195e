// Times checkpoints in a generated project: node scripts/bench/checkpoints.js [number of files]
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { importTypeScript } from '../lib/typescript.js';

const FILES = Number(process.argv[2] ?? 100_000);
const ROUNDS = 21;

const { ShadowGit } = await importTypeScript('src/workspace/checkpoints/shadow-git.ts');
const { Contents } = await importTypeScript('src/workspace/checkpoints/contents.ts');
const { Scan } = await importTypeScript('src/workspace/checkpoints/scan.ts');

const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'redline-bench-')));
const root = path.join(base, 'project');
const fileOf = (n) => path.join(root, `p${n % 50}`, `q${n % 2000}`, `m${n}.ts`);
const median = (times) => times.toSorted((first, second) => first - second)[times.length >> 1];

async function timed(times, work) {
  const start = performance.now();
  const result = await work();
  times.push(performance.now() - start);
  return result;
}

try {
  for (let n = 0; n < FILES; n++) {
    if (n < 2000) fs.mkdirSync(path.dirname(fileOf(n)), { recursive: true });
    fs.writeFileSync(fileOf(n), `export const value${n} = ${n};\n`.repeat(30));
  }
  // Git reads again whatever was written in the same second as its index.
  await setTimeout(1100);
  const contents = new Contents(new ShadowGit(path.join(base, 'home', 'checkpoints'), process.env));
  const take = () => Scan.take(contents, root, new AbortController().signal);
  const times = { 'first scan': [], 'scan before a command': [], 'scan after a command that changed 5 files': [] };
  const [first, before, after] = Object.values(times);
  (await timed(first, take)).release();
  for (let round = 0; round < ROUNDS; round++) {
    const scan = await timed(before, take);
    for (let n = 0; n < 5; n++) fs.appendFileSync(fileOf((round * 5 + n) % FILES), '// changed\n');
    const { touches } = await timed(after, () => scan.difference());
    if (touches.length !== 5) throw new Error(`The scan found ${touches.length} changes, not 5.`);
    scan.release();
  }
  const edits = (times['storing the two versions of an edit'] = []);
  for (let round = 0; round < ROUNDS; round++) {
    const versions = ['old', 'new'].map((word) => Buffer.from(`const ${word}${round} = 1;\n`.repeat(300)));
    await timed(edits, () => versions.map((bytes) => contents.put(bytes, 0o100644)));
  }
  console.log(
    `${FILES.toLocaleString('en-US')} files, ${os.availableParallelism()} cores, load ${os.loadavg()[0].toFixed(1)}`,
  );
  for (const [name, list] of Object.entries(times)) {
    console.log(`${name}: median ${median(list).toFixed(1)} ms, best ${Math.min(...list).toFixed(1)} ms`);
  }
} finally {
  fs.rmSync(base, { recursive: true, force: true });
}
