// A token, from the fake's socket to the screen.
import { setTimeout as pause } from 'node:timers/promises';
import { p95 } from '../report.js';
import { PROJECT, tokens } from '../samples.js';

const REPLIES = 3;
const TOKENS = 300;
const FRAME_MS = 1000 / 60;

export const options = PROJECT;
export const figures = {
  'Token until painted': { target: (floor) => floor + FRAME_MS },
  'Token until painted, p95': { summary: p95, target: (floor) => floor + FRAME_MS },
};

export async function scene(stage) {
  for (const who of ['floor', 'redline']) {
    await stage.freshWindow();
    await stage.open(who);
    for (let round = 0; round < REPLIES; round++) await stage.watchingHost('streaming', who, () => reply(stage, who));
  }
}

async function reply({ fake, typeKeys, press, setProbe, probed, exchanges, record }, who) {
  fake.script(tokens(TOKENS));
  await typeKeys('Go on');
  const asked = fake.requests.length;
  await press('Enter');
  while (fake.requests.length === asked) await pause(1);
  await setProbe({ followsTokens: true, tokens: [] });
  await fake.requests.at(-1).closed;
  await pause(300);
  await setProbe({ followsTokens: false });
  const paints = await probed('tokens');
  const waits = exchanges.at(-1).written.map((written, index) => {
    return paints.find(({ count, painted }) => count > index && painted > written).painted - written;
  });
  for (const name of Object.keys(figures)) record(name, waits, who);
}
