// The history with 2,000 conversations of 100 kB.
import { setTimeout as pause } from 'node:timers/promises';
import { PROJECT, saveConversation } from '../samples.js';
import { HISTORY_KEY } from '../stage.js';

const WINDOWS = 3;
const CONVERSATIONS = 2000;
const SEARCHES = {
  'one match': { query: 'ticket-saved-7-9', awaited: { selector: '.entry-detail', text: 'ticket-saved-7-9' } },
  'all match': { query: 'ignores the', awaited: { selector: '.entry-detail', text: 'ignores the' } },
  'no match': { query: 'nowhere', awaited: { selector: '.history li', text: 'No conversation matches' } },
};

export const options = PROJECT;
export const figures = {
  'History list, first': { target: 100 },
  'History list, later': { target: 100 },
  ...Object.fromEntries(Object.keys(SEARCHES).map((name) => [`History search, ${name}`, { target: 500 }])),
};

export async function scene(stage) {
  for (let n = 0; n < CONVERSATIONS; n++) await saveConversation(stage, `saved-${n}`, 64);
  for (let round = 0; round < WINDOWS; round++) {
    await stage.freshWindow();
    await stage.open('redline');
    await pause(1000);
    await stage.watchingHost('the history', 'redline', () => browse(stage));
  }
}

async function browse(stage) {
  const { press, page, untilPainted, record } = stage;
  const list = async (name, newest) => {
    record(name, await untilPainted({ selector: '.entry', text: newest }, () => press(HISTORY_KEY)));
    await pause(500);
  };
  await list('History list, first', 'saved-');
  for (const [name, { query, awaited }] of Object.entries(SEARCHES)) {
    await press('Escape');
    // The list of last time is shown at once, so this waits for a conversation that it lacks.
    const newest = `newer-${Date.now()}`;
    await saveConversation(stage, newest, 4);
    await pause(200);
    await list('History list, later', newest);
    record(
      `History search, ${name}`,
      await untilPainted(awaited, () => page.keyboard.insertText(query.slice(0, -1)).then(() => press(query.at(-1)))),
    );
  }
}
