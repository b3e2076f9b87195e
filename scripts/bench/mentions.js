// node scripts/bench/mentions.js: what a key in the @ menu costs among 100,000 files, and how long it holds the thread.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { rgPath } from '@vscode/ripgrep';
import { importTypeScript } from '../lib/typescript.js';

const WORDS = 'account button cart dialog editor filter graph history index journal layout model'.split(' ');
const QUERIES = ['cartmodel', 'editor/layout', 'jrnlidx42', 'historyButton.ts'];
const word = (number) => WORDS[Math.floor(number) % WORDS.length];

const { FileIndex } = await importTypeScript('src/workspace/file-index.ts');
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'redline-bench-'));
try {
  for (let group = 0; group < 2000; group++) {
    const inner = path.join(folder, 'packages', word(group), 'src', `${word(group / 12)}-${group}`);
    fs.mkdirSync(inner, { recursive: true });
    for (let file = 0; file < 50; file++)
      fs.writeFileSync(path.join(inner, `${word(file)}-${word(group + file / 12)}${file}.ts`), '');
  }
  const index = new FileIndex(async () => rgPath, process.env);
  const held = monitorEventLoopDelay({ resolution: 1 });
  const measure = async (steps) => {
    const [times, cpu] = [[], process.cpuUsage()];
    held.reset();
    for (const step of steps) {
      await new Promise((resolve) => setTimeout(resolve, 5));
      const start = performance.now();
      await step();
      times.push(performance.now() - start);
    }
    times.sort((first, second) => first - second);
    return {
      'median ms': Math.round(times[times.length >> 1]),
      'worst ms': Math.round(times.at(-1)),
      'mean CPU ms': Math.round(process.cpuUsage(cpu).user / 1000 / times.length),
      'thread held ms': Math.round(held.max / 1e6),
    };
  };
  held.enable();
  const typed = QUERIES.flatMap((query) => [...query].map((_, at) => query.slice(0, at + 1)));
  console.table({
    listing: await measure([() => index.rebuild([{ folder, prefix: '' }])]),
    'a key': await measure(typed.map((query) => () => index.search(query, 12))),
  });
} finally {
  fs.rmSync(folder, { recursive: true });
}
