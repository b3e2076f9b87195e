import fs from 'node:fs';
import path from 'node:path';
import { inRoot } from '../../scripts/lib/run.js';
import { startFake } from '../fake/server';
import { makeScratch } from '../support/scratch';
import { scriptedModel } from './model';

const BANNER = 'Demo: the model is a script, and gives the same answers to any message.';
/** About a hundred tokens a second. */
const EVENT_DELAY_MS = 50;

function sampleFiles() {
  const folder = inRoot('test/demo/project');
  const names = fs.readdirSync(folder, { recursive: true });
  const files = names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, fs.readFileSync(path.join(folder, name), 'utf8')]));
}

/** The demo as options of the editor driver, without the pauses. */
export function demoOptions() {
  return {
    files: sampleFiles(),
    git: true,
    fakeOptions: { otherwise: scriptedModel },
    env: { REDLINE_BANNER: BANNER },
  };
}

export async function startDemo() {
  const { files, fakeOptions, env } = demoOptions();
  const fake = await startFake([], { ...fakeOptions, delayMs: EVENT_DELAY_MS });
  const scratch = makeScratch({ files, url: fake.url });
  scratch.commitAll();
  return { ...scratch, env: { ...scratch.env, ...env } };
}
