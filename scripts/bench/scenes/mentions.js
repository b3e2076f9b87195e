// The @ menu among 100,000 files.
import { setTimeout as pause } from 'node:timers/promises';
import { p95 } from '../report.js';
import { times } from '../samples.js';

const WINDOWS = 3;
const WORDS = 'account button cart dialog editor filter graph history index journal layout model'.split(' ');
const QUERIES = ['cartmodel', 'editor/layout', 'jrnlidx42', 'historyButton.ts'];

const word = (number) => WORDS[Math.floor(number) % WORDS.length];
const nameOf = (group, file) =>
  `packages/${word(group)}/src/${word(group / 12)}-${group}/${word(file)}-${word(group + file / 12)}${file}.ts`;

export const options = { files: Object.fromEntries(times(100_000, (n) => [nameOf(Math.floor(n / 50), n % 50), ''])) };
export const figures = {
  'The first @, which lists the files': {},
  'A key in the @ menu': { target: 30 },
  'A key in the @ menu, p95': { summary: p95 },
};

export async function scene(stage) {
  await stage.freshWindow();
  await stage.open('floor');
  await typeQueries(stage, 'floor', (query) => ({ selector: 'output', text: `@${query}` }));
  for (let round = 0; round < WINDOWS; round++) {
    await stage.freshWindow();
    await stage.open('redline');
    await pause(500);
    await stage.watchingHost('the @ menu', 'redline', async () => {
      const listed = await stage.untilPainted({ selector: '[role=option] .codicon-folder' }, () => stage.press('@'));
      stage.record('The first @, which lists the files', listed);
      await stage.press('Backspace');
      await typeQueries(stage, 'redline', (query) => ({ suggestionsFor: query }));
    });
  }
  // The first message starts the scan for checkpoints.
  await stage.watchingHost('a first turn among 100,000 files', 'redline', async () => {
    stage.fake.script('Hello.');
    await stage.send('Hi');
    await stage.sees('Hello.');
    await pause(10_000);
  });
}

async function typeQueries({ press, typeKeys, untilPainted, record }, who, answerTo) {
  for (const query of QUERIES) {
    await typeKeys('@');
    for (const [at, key] of [...query].entries()) {
      const waited = await untilPainted(answerTo(query.slice(0, at + 1)), () => typeKeys(key));
      for (const name of ['A key in the @ menu', 'A key in the @ menu, p95']) record(name, waited, who);
    }
    for (let left = query.length; left >= 0; left--) await press('Backspace');
  }
}
