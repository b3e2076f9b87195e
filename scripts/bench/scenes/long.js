// A conversation of 5,000 messages, beside one of 10.
import { setTimeout as pause } from 'node:timers/promises';
import { p95 } from '../report.js';
import { PROJECT, saveConversation, tokens } from '../samples.js';
import { HISTORY_KEY } from '../stage.js';

const WINDOWS = 3;
const TYPED = 'and then add a test for the total of a cart with a discount';

const within = (most, short) => (_floor, figure) => Math.min(most, 1.5 * figure(short));

export const options = PROJECT;
export const figures = {
  'Open 10 messages': {},
  'Open 5000 messages': { target: within(300, 'Open 10 messages') },
  'Key to paint, p95, 10 messages': { summary: p95 },
  'Key to paint, p95, 5000 messages': { summary: p95, target: within(20, 'Key to paint, p95, 10 messages') },
  "The panel's heap, 10 messages": { unit: 'MB' },
  "The panel's heap, 5000 messages": { unit: 'MB', target: 100 },
};

export async function scene(stage) {
  await stage.freshWindow();
  await stage.open('floor');
  const keys = await typeWhileStreaming(stage);
  for (const size of [10, 5000]) stage.record(`Key to paint, p95, ${size} messages`, keys, 'floor');
  for (let round = 0; round < WINDOWS; round++) for (const size of [10, 5000]) await visit(stage, size, round);
}

async function visit(stage, size, round) {
  const { panel, record, untilPainted, watchingHost } = stage;
  const title = `saved-${size}-${round}`;
  const lastWords = await saveConversation(stage, title, size);
  await stage.freshWindow();
  const before = await heapMegabytes(stage);
  await stage.open('redline');
  await stage.press(HISTORY_KEY);
  const row = panel.locator('.list-row', { hasText: title });
  await row.waitFor();
  await pause(500);
  await watchingHost(`opening ${size} messages`, 'redline', async () => {
    record(`Open ${size} messages`, await untilPainted({ selector: '.row', text: lastWords }, () => row.click()));
    await pause(1000);
  });
  await stage.message.click();
  const keys = await watchingHost(`a turn after ${size} messages`, 'redline', () => typeWhileStreaming(stage));
  record(`Key to paint, p95, ${size} messages`, keys);
  record(`The panel's heap, ${size} messages`, (await heapMegabytes(stage)) - before);
}

async function typeWhileStreaming({ fake, typeKeys, press, untilPainted, setProbe, probed }) {
  fake.script(tokens(450));
  await typeKeys('Go on');
  await untilPainted({ selector: '.row', text: 'token0000' }, () => press('Enter'));
  let ended = false;
  const closed = fake.requests.at(-1).closed.then(() => (ended = true));
  await setProbe({ keys: [] });
  for (let at = 0; !ended; at += 10) await typeKeys(TYPED.repeat(3).slice(at, at + 10));
  await closed;
  // The last keys may have come after the reply.
  return (await probed('keys')).slice(0, -10);
}

/** The panel shares its heap with the workbench here, so its own is what opening it has added. */
async function heapMegabytes({ page }) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  await session.detach();
  return usedSize / 1e6;
}
