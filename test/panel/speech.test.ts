// What a screen reader is given, from Chromium's own accessibility tree.
import { expect, test } from 'vitest';
import { held } from '../core/agents/support';
import { eventually } from '../support/agent';
import { bash, edit, read } from '../support/tools';
import { openPanel, painted } from './page';

async function listenTo(page) {
  const session = await page.context().newCDPSession(page);
  const tree = async () => (await session.send('Accessibility.getFullAXTree')).nodes;
  const heard = new Map();
  /** Only a live region's text counts, since a label in one is not spoken. */
  async function listen() {
    const nodes = await tree();
    const visit = (node) => {
      if (node.role?.value === 'StaticText') heard.set(node.parentId, node.name.value);
      else nodes.filter(({ parentId }) => parentId === node.nodeId).forEach(visit);
    };
    const isLive = ({ name, value }) => name === 'live' && value.value === 'polite';
    nodes.filter(({ properties }) => properties?.some(isLive)).forEach(visit);
    return [...heard.values()].join(' ');
  }
  let past = 0;
  return {
    tree,
    /** All that has been said since the last time is this. */
    async hears(words) {
      await eventually(async () => expect((await listen()).slice(past).trim()).toBe(words));
      past = (await listen()).length;
    },
  };
}

test('a turn is spoken once, in finished pieces and plain words', async () => {
  const steps = [
    ['Let me **look** at the sum, which may well be wrong.', read('sum.js')],
    edit('sum.js', 'a - b', 'a + b'),
    bash('node sum.js'),
    '## Cause\n\nSee [the guide](https://example.com).\n\n```js\nsum();\n```\n\n- One\n- Two',
  ].map(held);
  const { page, ask, button, message } = await openPanel({ files: { 'sum.js': 'a - b\n' }, script: steps });
  const { hears, tree } = await listenTo(page);
  await message.press('Shift+Tab');
  await hears('Mode: Accept edits.');
  await page.getByRole('combobox', { name: 'Mode', exact: true }).press('ArrowUp');
  await hears('Mode: Manual.');
  await ask();
  await hears('Working.');
  steps[0].open();
  await hears('Let me look at the sum, which may well be wrong. Read sum.js, 1 line.');
  steps[1].open();
  await hears('Edit sum.js, 1 line added, 1 removed.');
  steps[2].open();
  await hears(
    `Run this command? node sum.js. ${process.platform === 'darwin' ? 'Command' : 'Control'}+Up Arrow to answer.`,
  );

  const nodes = await tree();
  expect(nodes.find(({ name }) => name?.value === 'Approval').description.value).toBe('Run this command? node sum.js');
  expect(nodes.map(({ name }) => name?.value?.trim())).toEqual(expect.arrayContaining(['added', 'removed']));

  await button('Deny').click();
  await hears('Bash node sum.js, refused, denied.');
  steps[3].open();
  await hears('Cause. See the guide. Code block. One. Two. Done. Not applied yet: 1 file.');
  await button('Accept all').click();
  await hears('Nothing left to review.');
});

test('a burst of calls is counted but its failure is named, and old rows are not read out', async () => {
  const { page, post, controller } = await openPanel();
  const { hears } = await listenTo(page);
  const row = (n, state = 'done') => ({ kind: 'tool', id: `t${n}`, name: 'Read', subject: `${n}.js`, state, text: '' });
  const { status } = (await controller.conversation()).view;
  await post([{ type: 'snapshot', snapshot: { status, items: [row(0, 'failed')], changes: [] } }]);
  await painted(page);
  await post([1, 2, 3, 4, 5].map((n) => ({ type: 'item', item: row(n, n === 3 ? 'failed' : 'done') })));
  await hears('4 tool calls. Read 3.js, failed.');
});
