import fs from 'node:fs';
import { expect, test } from 'vitest';
import { eventually } from '../support/agent';
import { seriousFindings } from '../support/keyboard';
import { openPanel, painted } from './page';
import { tour } from './tour';

const [, HIGH_CONTRAST] = /{([^]*)}/.exec(fs.readFileSync(new URL('high-contrast.css', import.meta.url), 'utf8'));

test('axe finds nothing serious in any state: light, dark or high contrast', { timeout: 240_000 }, async () => {
  const found = [];
  await tour(async (state, { page }) => {
    for (const theme of ['light', 'dark', 'high contrast']) {
      await page.emulateMedia({ colorScheme: theme === 'light' ? 'light' : 'dark' });
      const colours = theme === 'high contrast' ? HIGH_CONTRAST : '';
      await page.locator('html').evaluate(({ style }, text) => (style.cssText = text), colours);
      const findings = await seriousFindings(page, theme === 'light' ? {} : { runOnly: ['color-contrast'] });
      found.push(...findings.map((finding) => `${state}, ${theme}: ${finding}`));
    }
  });
  expect(found).toEqual([]);
});

test('Enter during a composition does nothing in any text field', { timeout: 180_000 }, async () => {
  const tried = new Set();
  await tour(async (state, { page, commands }) => {
    const input = await page.context().newCDPSession(page);
    const fields = await page.locator('input[type=text]:visible, textarea:visible').elementHandles();
    // From the last, since a search takes away the rows below it.
    for (const field of fields.reverse()) {
      const name = await field.getAttribute('aria-label');
      if (tried.has(name)) continue;
      tried.add(name);
      const before = await field.inputValue();
      await field.fill('');
      await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
      await painted(page);
      const count = commands.length;
      // A handler that acts on a key also cancels it.
      const pressed = await field.evaluateHandle((field) => {
        const events = [];
        field.addEventListener('keydown', (event) => events.push(event), { capture: true });
        return events;
      });
      for (const windowsVirtualKeyCode of [229, 13])
        await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode });
      await input.send('Input.insertText', { text: '日本' });
      await painted(page);
      expect({
        name,
        taken: await pressed.evaluate((events) => events.map((event) => event.defaultPrevented)),
        // A search runs as the text changes.
        sent: commands.slice(count).filter(({ type }) => !['draft', 'listHistory', 'focusChanged'].includes(type)),
        text: await field.inputValue(),
      }).toEqual({ name, taken: [false, false], sent: [], text: '日本' });
      await field.fill(before);
    }
  });
  expect([...tried].sort()).toEqual([
    'Add a folder by its path',
    'Command or address',
    'Comment on the plan (optional)',
    'Find in conversation',
    'Message',
    'Name',
    'New name',
    'Reason for saying no (optional)',
    'Rule',
    'Search conversations',
    'What is wrong with it?',
    'Your comment',
    'Your own answer',
  ]);
});

test('the font size reaches text, buttons and pickers, and 0 gives the default back', async () => {
  const { page, controller, message, button } = await openPanel();
  const parts = [message, button('Send'), page.getByRole('combobox', { name: 'Mode', exact: true }).locator('[slot]')];
  const sizes = () => Promise.all(parts.map((part) => part.evaluate((it) => globalThis.getComputedStyle(it).fontSize)));
  controller.update({ fontSize: 20 });
  await eventually(async () => expect(await sizes()).toEqual(['20px', '19px', '19px']));
  controller.update({ fontSize: 0 });
  await eventually(async () => expect(await sizes()).toEqual(['14px', '13px', '13px']));
});
