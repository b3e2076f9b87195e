import { expect, test } from 'vitest';
import { held } from '../core/agents/support';
import { call } from '../fake/server';
import { seriousFindings, useKeyboard } from '../support/keyboard';
import { bash, edit, read } from '../support/tools';
import { eventually } from './driver';
import { capitalise, spaced, startReview } from './driver/review';

const ACCENTED = 'tài liệu/mã nguồn 日本.txt';

test('by keyboard alone: mention, review and approve, and typing stays in the chat while files change', async () => {
  const editor = await startReview({
    files: {
      'src/a.txt': 'one\ntwo\nthree\n',
      'b.txt': spaced('ant', 'bee'),
      'c.txt': 'cat\n',
      [ACCENTED.normalize('NFD')]: 'một\nhai\n',
    },
  });
  const { page, panel, message, button, fake, holds, type, activeTab } = editor;
  const { press, reach, isOn } = useKeyboard(page, panel);
  const inputHolds = (text) => eventually(async () => expect(await message.inputValue()).toBe(text));
  const region = (name) => panel.getByRole('region', { name, exact: true });
  const TOGGLE = "ControlOrMeta+'";
  /** Types on until `isOver`, and a little longer. Every key must arrive in the input. */
  async function typeThrough(isOver) {
    let typed = '';
    for (let more = 8; more > 0; more -= Number(await isOver())) {
      typed += typed.length % 10;
      await page.keyboard.type(typed.at(-1), { delay: 40 });
    }
    await inputHolds(typed);
  }

  await editor.openFile('src/a.txt');
  await editor.selectLines(2, 3);
  await press(TOGGLE);
  await editor.messageFocused();
  await type('explain ');
  await press(TOGGLE);
  await editor.editorFocused();
  await press('Alt+k');
  await editor.messageFocused();
  await inputHolds('explain @src/a.txt#2-3 ');
  expect(await editor.editorText()).toBe('one\ntwo\nthree\n');

  fake.script(
    ...capitalise('b.txt', 'ant', 'bee'),
    ['See [the guide](https://example.com).\n\n```js\nconst a = sum(1, "b"); // c\n```', bash('touch ran')],
    `It is in \`${ACCENTED}:2\`.`,
  );
  await press('Enter');
  await panel.locator('.hljs-keyword').waitFor();
  await button('Deny').click({ trial: true });
  await page.mouse.move(0, 0);
  // axe cannot see the side bar through the frame.
  await panel.locator('body').evaluate(({ style }) => (style.background = 'var(--vscode-sideBar-background)'));
  for (const theme of ['dark', 'light', 'highContrast']) {
    await editor.setTheme(theme);
    await panel.locator(`body.vscode-${theme.replace('hC', 'h-c')}`).waitFor();
    expect({ theme, found: await seriousFindings(panel) }).toEqual({ theme, found: [] });
  }

  await press('ControlOrMeta+ArrowUp');
  await isOn(region('Approval'));
  await reach(editor.card('b.txt'), 'ArrowUp');
  await reach(editor.cardButton('b.txt', 'Open diff'));
  await press('Enter');
  await activeTab.filter({ hasText: 'b.txt (' }).waitFor();
  await editor.editorFocused();
  await editor.bars.first().waitFor();
  await press('Alt+y');
  await holds('b.txt', spaced('ANT', 'bee'));

  // The last hunk is accepted from the panel, which writes the file and closes its diff.
  await press(TOGGLE);
  await editor.messageFocused();
  await press('ControlOrMeta+ArrowUp');
  await reach(panel.getByRole('button', { name: /^Accept 1 file and run/ }));
  await press('Enter');
  await editor.messageFocused();
  await typeThrough(async () => editor.exists('ran') && (await activeTab.innerText()).includes('a.txt'));
  expect(editor.read('b.txt')).toBe(spaced('ANT', 'BEE'));

  // Edits that apply at once, to the file on screen and to a closed one.
  await editor.sees('It is in');
  const edits = held([edit('src/a.txt', 'one', 'ONE'), edit('c.txt', 'cat', 'CAT')]);
  fake.script([read('src/a.txt'), read('c.txt')], edits, 'Applied both.');
  await press('Shift+Tab', 'Enter');
  await inputHolds('');
  await typeThrough(() => (edits.open(), editor.transcript.getByText('Applied both.').isVisible()));
  await editor.showsText('ONE\ntwo\nthree\n');
  expect(editor.read('c.txt')).toBe('CAT\n');

  fake.script(
    call('AskUserQuestion', { questions: [{ question: 'Which?', options: [{ label: 'Red' }, { label: 'Blue' }] }] }),
    call('ExitPlanMode', { plan: '1. Rest' }),
    'Rested.',
  );
  await press('ControlOrMeta+a');
  await type('/plan for @c.t');
  await panel.getByRole('option', { name: 'c.txt', selected: true }).waitFor();
  await press('Tab', 'Enter');
  for (const [name, answer] of [
    ['Questions', 'Skip'],
    ['Plan', 'Yes, review edits'],
  ]) {
    await region(name).waitFor();
    await press('ControlOrMeta+ArrowUp');
    await isOn(region(name));
    await reach(button(answer));
    await press('Enter');
    await isOn(message);
  }
  await editor.sees('Rested.');
  await button('Stop').waitFor({ state: 'detached' });
  await press('Escape', 'Escape');
  await isOn(region('Rewind').getByRole('button', { name: 'for @c.txt' }));
  await press('Enter');
  await reach(button('Rewind conversation'));
  await press('Escape');
  await isOn(message);
  await type('/resume\n');
  await reach(region('History').getByRole('button', { name: /^explain/ }), 'ArrowDown');
  await press('Enter');
  await isOn(message);

  editor.setSettings({ 'redline.sendWithCtrlEnter': true });
  await type('/help');
  await press('ControlOrMeta+Enter');
  await panel.getByRole('term').getByText('Ctrl/Cmd+Enter').waitFor();
  await press('Escape');

  await reach(panel.locator('.row', { hasText: 'It is in' }), 'ControlOrMeta+ArrowUp', 25);
  await reach(panel.getByRole('link', { name: ACCENTED }));
  await press('Enter');
  await editor.showsText('một\nhai\n');
  await editor.cursorAt(2);
});
