// node scripts/bench/panel.js: the longest task of the built panel while it draws something large, in CPU time.
import { launchBrowser } from '../lib/browser.js';
import { ensureBrowser } from '../lib/tools.js';
import { importTypeScript } from '../lib/typescript.js';

const { servePanel } = await importTypeScript('test/panel/site.ts');
const { INITIAL_PERMISSION_STATUS } = await importTypeScript('src/protocol/permissions.ts');

const RUNS = 3;
const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const code = (n) => `const total${n} = items.reduce((sum, item) => sum + item.price * ${n}, 0);`;
const sentence = (n) =>
  `The **total** in \`src/cart.js:${n + 1}\` ignores the quantity, as [the guide](https://example.com) says.`;
const section = (n) =>
  `## Part ${n}\n\n${sentence(n)} ${sentence(n)}\n\n- ${sentence(n)}\n- Short\n\n\`\`\`js\n${times(5, code).join('\n')}\n\`\`\`\n\n`;
const reply = (text) => [{ type: 'item', item: { kind: 'reply', id: 'reply', text: text.slice(0, 100_000) } }];
function change(name, lines) {
  const removed = times(lines / 2, code);
  const added = removed.map((line) => line.replace('price', 'cost'));
  const hunks = [{ oldLine: 1, newLine: 1, contextBefore: [], removed, added, contextAfter: [] }];
  const facts = { path: `/${name}`, label: name, kind: 'edit', stage: 'pending', revision: '1', stale: [] };
  return { type: 'change', change: { ...facts, hunks, added: lines / 2, removed: lines / 2 } };
}
const CASES = {
  '100 kB reply, mixed': reply(times(200, section).join('')),
  '100 kB reply, one code block': reply(`\`\`\`js\n${times(2000, code).join('\n')}`),
  '100 kB reply, one list': reply(times(1200, (n) => `- ${sentence(n)}\n`).join('')),
  '5,000-line diff': [change('src/cart.js', 5000)],
  '200-file change set': times(200, (n) => change(`src/file${n}.js`, 10)),
};

const lists = ['prompts', 'queue', 'runningAgents', 'jobs', 'commands', 'tasks'].map((name) => [name, []]);
const status = {
  ...INITIAL_PERMISSION_STATUS,
  ...Object.fromEntries(lists),
  ...{
    id: 'bench',
    title: 'Bench',
    mode: 'default',
    model: 'model',
    mcp: { servers: [] },
    contextTokens: 0,
    costUsd: 0,
  },
};

/** Posts events, and waits until the page has been unchanged for half a second. */
const SHOW = `(json) => new Promise((resolve) => {
  let timer = setTimeout(resolve, 5000);
  new MutationObserver(() => { clearTimeout(timer); timer = setTimeout(resolve, 500); })
    .observe(document.body, { childList: true, subtree: true });
  postMessage(JSON.parse(json));
})`;

async function measure(browser, url, events) {
  const page = await browser.newPage({ viewport: { width: 400, height: 900 } });
  const errors = [];
  page.on('pageerror', (error) => errors.push(error));
  await page.addInitScript('acquireVsCodeApi = () => ({ setState() {}, postMessage() {} })');
  await page.goto(url);
  const show = (events) => page.evaluate(`(${SHOW})(${JSON.stringify(JSON.stringify(events))})`);
  const items = [{ kind: 'user', id: 'user', text: 'Go.', chips: [] }];
  await show([{ type: 'snapshot', snapshot: { status, items, changes: [] } }]);
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline', '__metadata'] });
  await show(events);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  await page.close();
  if (errors.length > 0) throw errors[0];
  const threads = traceEvents.filter(({ args }) => args?.name === 'CrRendererMain');
  const tasks = traceEvents
    .filter(({ name, pid, tid }) => name === 'RunTask' && threads.some((main) => main.pid === pid && main.tid === tid))
    .map(({ tdur = 0 }) => tdur / 1000);
  return { longest: Math.max(...tasks), all: tasks.reduce((sum, task) => sum + task) };
}

const site = await servePanel();
const browser = await launchBrowser(await ensureBrowser());
try {
  const rows = {};
  for (const [name, events] of Object.entries(CASES)) {
    const runs = [];
    while (runs.length < RUNS) runs.push(await measure(browser, site.url, events));
    const median = (key) => Math.round(runs.map((run) => run[key]).sort((a, b) => a - b)[RUNS >> 1]);
    rows[name] = { 'Longest task (ms)': median('longest'), 'All tasks (ms)': median('all') };
  }
  console.table(rows);
} finally {
  await browser.close();
  site.close();
}
