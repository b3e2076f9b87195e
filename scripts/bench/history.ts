import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { ConversationStore } from '../../src/store/conversations';
import { Library } from '../../src/store/library';
import { searchLogs } from '../../src/store/search';
import { makeScratch } from '../../test/support/scratch';

const CONVERSATIONS = 2000;
const RUNS = 7;
const prose = (characters) => 'The cart total rounds each line before the tax. '.repeat(characters / 48);

function factsOf(index) {
  const turn = (number) => [
    { type: 'user', message: { text: `${prose(200)} ticket-${index}-${number}`, attachments: [], chips: [] } },
    { type: 'result', callId: 'call', content: prose(7000) },
    { type: 'assistant', content: [{ type: 'text', text: prose(1200) }] },
  ];
  return [
    { type: 'prefix', system: prose(15_000), tools: [] },
    ...Array.from({ length: 10 }, (_, at) => turn(at)).flat(),
  ];
}

/** The median time, and the longest wait of a 1 ms timer in any run. */
async function timed(work) {
  const times = [];
  let [longest, last, count] = [0, performance.now(), 0];
  const tick = () => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 1);
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    count = (await work()).length;
    times.push(performance.now() - start);
  }
  tick();
  clearInterval(timer);
  const median = times.sort((first, second) => first - second)[RUNS >> 1];
  return { results: count, 'median ms': Math.round(median), 'longest block ms': Math.round(longest) };
}

export async function measureHistory() {
  const { root, home, remove } = makeScratch();
  try {
    const store = () => new ConversationStore(path.join(home, '.redline'));
    const library = () => new Library(store(), { folder: root, roots: [root] }, path.join(home, '.claude'));
    for (let index = 0; index < CONVERSATIONS; index++) {
      await store().log(`conversation-${index}`).createWith(root, `Title ${index}`, factsOf(index));
    }
    const warm = library();
    const entries = await warm.list();
    const options = { ripgrep: rgPath, signal: new AbortController().signal };
    const search = (query) => timed(async () => (await searchLogs(entries, query, options)).hits);
    return {
      'first list': await timed(() => library().list()),
      'later list': await timed(() => warm.list()),
      'search, one match': await search('ticket-7-9'),
      'search, all match': await search('cart total'),
      'search, no match': await search('nowhere'),
    };
  } finally {
    remove();
  }
}
