import { expect, test } from 'vitest';
import { held } from '../core/agents/support';
import { say } from '../fake/server';
import { eventually } from '../support/agent';
import { bash } from '../support/tools';
import { openPanel } from './page';

async function start(options) {
  const panel = await openPanel(options);
  const session = await panel.page.context().newCDPSession(panel.page);
  return {
    ...panel,
    compose: (text) =>
      session.send('Input.imeSetComposition', { text, selectionStart: text.length, selectionEnd: text.length }),
    commit: (text) => session.send('Input.insertText', { text }),
    enterForInputMethod: () =>
      session.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 }),
    sentTexts: (texts) => eventually(() => expect(panel.sent('send').map(({ text }) => text)).toEqual(texts)),
  };
}

/** What a word looks like after each key of Telex. */
const TELEX = [
  ['T', 'Ti', 'Tie', 'Tiê', 'Tiên', 'Tiêng', 'Tiếng'],
  ['V', 'Vi', 'Vie', 'Viê', 'Viêt', 'Việt'],
];

test('Telex keeps its letters while a reply streams, composed or as backspace-and-insert', async () => {
  const { page, ask, message, compose, commit, sent, shows, button } = await start({
    script: [{ content: [say('Một dòng nữa. '.repeat(8000))], delayMs: 20 }],
  });
  await ask();
  await shows('Một dòng');
  /** A pause, in which more of the reply is drawn and the draft is saved. */
  async function pause() {
    const length = async () => (await page.locator('.row-reply').textContent()).length;
    const before = await length();
    await eventually(async () => expect(sent('saveDraft').at(-1)?.text).toBe(await message.inputValue()));
    await eventually(async () => expect(await length()).toBeGreaterThan(before));
  }
  for (const forms of TELEX) {
    for (const [at, form] of forms.entries()) await Promise.all([compose(form), at === 3 && pause()]);
    await commit(`${forms.at(-1)} `);
  }
  for (const forms of TELEX) {
    for (const [at, form] of forms.entries()) {
      const old = forms[at - 1] ?? '';
      const kept = [...form].findIndex((letter, index) => letter !== old[index]);
      for (let index = kept; index < old.length; index++) await page.keyboard.press('Backspace');
      await commit(form.slice(kept));
      if (at === 3) await pause();
    }
    await commit(' ');
  }
  expect([await message.inputValue(), await button('Stop').count()]).toEqual(['Tiếng Việt Tiếng Việt ', 1]);
});

test('a word that is still being composed is sent once, by Send or by Enter, and the box stays empty', async () => {
  const { page, message, button, compose, commit, enterForInputMethod, sentTexts } = await start({
    fakeOptions: { otherwise: 'Done.' },
  });
  await message.fill('Tiếng ');
  await compose('Việt');
  await button('Send').click();
  await sentTexts(['Tiếng Việt']);
  expect(await message.inputValue()).toBe('');

  // Telex on macOS ends the word, and then passes the same Enter on.
  await compose('chào');
  await enterForInputMethod();
  await commit('chào');
  await page.keyboard.press('Enter');
  await sentTexts(['Tiếng Việt', 'chào']);
  await message.blur();
  expect(await message.inputValue()).toBe('');
});

test('with the setting, Enter breaks the line or picks from the menu, and only Ctrl/Cmd+Enter sends', async () => {
  const { page, controller, message, ask, shows, sentTexts } = await start({
    files: { '文件.md': '' },
    script: ['Ok.'],
  });
  await ask('/help');
  controller.update({ sendWithCtrlEnter: true });
  await shows('Ctrl/Cmd+Enter');
  await message.pressSequentially('one\n请看@文');
  await page.getByRole('option', { name: '文件.md' }).waitFor();
  await message.press('Enter');
  await message.press('ControlOrMeta+Enter');
  await sentTexts(['/help', 'one\n请看@文件.md ']);
});

test('typing goes on undisturbed as a prompt appears, and Enter declines it', async () => {
  const step = held(bash('touch ran'));
  const { page, ask, button, message, sent, shows, exists, fake } = await start({ script: [step, 'Understood.'] });
  await ask();
  let typed = '';
  const isArmed = async () => (await button('Allow').count()) > 0 && button('Allow').isEnabled();
  for (let more = 3; more > 0; more -= Number(await isArmed())) {
    typed += 'y 1 a';
    await page.keyboard.type('y 1 a');
    step.open();
  }
  expect(await message.inputValue()).toBe(typed);
  await page.keyboard.press('Enter');
  await shows('Understood.');
  expect([sent('answer'), exists('ran'), fake.newest()]).toEqual([[], false, expect.stringContaining(typed)]);
});
