// After each key that moves it, the focus must be in sight and marked: `reach` and `isOn` check that.
import { expect, test } from 'vitest';
import { held } from '../core/agents/support';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { useKeyboard } from '../support/keyboard';
import { bash, read, write } from '../support/tools';
import { openPanel } from './page';

const [UP, BACK] = ['ControlOrMeta+ArrowUp', 'ControlOrMeta+ArrowDown'];
const spaced = (...words) => `${words.join('\n'.repeat(9))}\n`;

async function start(options) {
  const panel = await openPanel(options);
  const keyboard = useKeyboard(panel.page);
  await panel.message.focus();
  return {
    ...panel,
    ...keyboard,
    type: (text) => panel.page.keyboard.type(text),
    region: (name) => panel.page.getByRole('region', { name, exact: true }),
    async use(name, key = 'Tab') {
      await keyboard.reach(typeof name === 'string' ? panel.button(name) : name, key);
      await keyboard.press('Enter');
    },
  };
}

test('a question, a plan and a command are reached with one chord, and answering returns to the input', async () => {
  const { page, type, press, isOn, reach, use, region, message, shows, exists, fake } = await start({
    script: [
      call('AskUserQuestion', { questions: [{ question: 'Which?', options: [{ label: 'Red' }, { label: 'Blue' }] }] }),
      call('ExitPlanMode', { plan: '1. Touch b' }),
      bash('touch b'),
      'Finished.',
    ],
  });
  async function goTo(name) {
    await region(name).waitFor();
    await isOn(message);
    await press(UP);
    await isOn(region(name));
  }
  await type('/plan it\n');
  await goTo('Questions');
  await reach(page.getByRole('radio', { name: 'Red' }));
  await press('ArrowDown');
  await use('Answer');
  await goTo('Plan');
  await use('Yes, review edits');
  await goTo('Approval');
  await use('Don’t ask again');
  await use('Allow in this conversation');
  await shows('Finished.');
  await isOn(message);
  expect([exists('b'), fake.whole()]).toEqual([true, expect.stringMatching(/Which\?\s.*Blue/)]);
});

test('hunks are read, commented on and decided, and a held Enter decides only one', async () => {
  const panel = await start({
    files: { 'a.txt': spaced('ant', 'bee', 'cat', 'dog') },
    script: [read('a.txt'), write('a.txt', spaced('ANT', 'BEE', 'CAT', 'DOG')), 'Staged.'],
  });
  const { page, type, press, isOn, reach, use, region, message, sent } = panel;
  const hunk = (name) => page.getByRole('group', { name: `Hunk ${name}` });
  await type('Go.\n');
  await panel.shows('Not applied yet');
  await press(UP);
  await isOn(region('Pending changes'));
  await reach(hunk('4 of 4'), UP);
  await use(hunk('4 of 4').getByRole('button', { name: 'Reject hunk' }));
  await isOn(region('Change to a.txt'));

  await reach(hunk('1 of 3'), 'ArrowDown', 20);
  await press('Tab', 'ArrowDown', 'Enter');
  await isOn(page.getByRole('textbox', { name: 'Your comment' }));
  await press('Escape');
  await isOn(panel.button('Comment on line 1'));
  await reach(hunk('1 of 3').getByRole('button', { name: 'Accept hunk' }));
  await page.keyboard.down('Enter');
  await hunk('1 of 2').waitFor();
  await page.keyboard.down('Enter');
  await page.keyboard.up('Enter');

  await press(BACK, UP);
  await use('Reject all');
  await isOn(message);
  expect(sent('decide').map(({ verdict }) => verdict)).toEqual(['reject', 'accept', 'reject']);
  expect(panel.read('a.txt')).toBe(spaced('ANT', 'bee', 'cat', 'dog'));
});

test('a long conversation is crossed in a few keys, and a prompt is reached from far above it', async () => {
  const next = held(bash('touch b'));
  const { page, post, type, press, isOn, region, message, shows } = await start({ script: [next] });
  const row = (n) => page.locator('.row', { hasText: `Reply ${n}.` });
  await type('Go.\n');
  await shows('Working');
  const text = (n) => `Reply ${n}. See a.js:1 and b.js:2.`;
  await post(
    Array.from({ length: 600 }, (_, n) => ({ type: 'item', item: { kind: 'reply', id: n + '', text: text(n) } })),
  );
  await row(599).waitFor();
  await page.getByRole('log').focus();
  await press('Tab');
  await isOn(row(599));
  // Further than the rows that are drawn at one time.
  for (let n = 598; n >= 380; n--) {
    await row(n).waitFor();
    await press('ArrowUp');
  }
  await isOn(row(380));
  await press(BACK);
  await isOn(message);
  await press(UP);
  expect(Number(/\d+/.exec(await page.locator('.row:focus').innerText())[0])).toBeLessThan(420);

  await press(BACK);
  next.open();
  await shows('Needs your input');
  await press(UP);
  await isOn(region('Approval'));
});

test('every screen takes the focus, can be left and entered again, and closes to the input', async () => {
  const { page, type, press, isOn, focusShows, message } = await start({ fakeOptions: { otherwise: 'Done.' } });
  const screen = page.locator('section.stage-layer');
  for (const name of ['help', 'context', 'cost', 'permissions', 'memory', 'doctor', 'mcp', 'rewind', 'resume']) {
    await type(`/${name}\n`);
    await page.locator('section.stage-layer:focus-within').waitFor();
    await press('Tab');
    await focusShows();
    await press(BACK);
    await isOn(message);
    await press(UP);
    await isOn(screen);
    await press('Escape');
    await screen.waitFor({ state: 'detached' });
    await isOn(message);
  }
});

test('a picker, a chip, find, rewind and the history need no mouse', async () => {
  const panel = await start({ script: ['First answer.', 'Second answer.'] });
  const { page, type, press, isOn, reach, use, region, message, shows, button, controller } = panel;
  const { view } = await controller.conversation();
  const { model } = view.status;
  await type('/model\n');
  await isOn(page.getByRole('combobox', { name: 'Model' }));
  await press('ArrowDown', 'Enter', BACK);
  await eventually(() => expect(view.status.model).not.toBe(model));

  await type('!echo hi\n');
  const chip = page.getByRole('button', { name: /^Remove \$ echo/ });
  await chip.waitFor();
  await press(UP);
  await use(chip);
  await chip.waitFor({ state: 'detached' });

  for (const word of ['First', 'Second']) {
    await type(`${word}\n`);
    await shows(`${word} answer.`);
    await button('Stop').waitFor({ state: 'detached' });
  }
  await press('ControlOrMeta+f');
  await isOn(page.getByRole('textbox', { name: 'Find in conversation' }));
  await press('Escape');
  await isOn(message);

  await press('Escape', 'Escape');
  await isOn(region('Rewind').getByRole('button', { name: 'Second' }));
  await press('Enter');
  await use('Rewind conversation');
  await button('Undo rewind').waitFor();
  await press(UP);
  await use('Undo rewind');
  await shows('Second answer.');
  await isOn(message);

  await controller.receive({ type: 'newConversation' });
  await shows('Work with Redline');
  await type('/resume\n');
  await isOn(page.getByRole('textbox', { name: 'Search conversations' }));
  await reach(region('History').getByRole('button', { name: /^First/ }), 'ArrowDown');
  await use('Rename');
  await type('Tên mới\n');
  await isOn(page.getByRole('button', { name: /^Tên mới/ }));
  await use('Delete…');
  await use('Delete');
  await shows('No conversations yet.');
  await isOn(region('History'));
  await press('Escape');
  await isOn(message);
});
