// What a person does in the window. Every action waits for its result, and repeats what a busy window may drop.
import fs from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright-core';

export const PATIENCE_MS = 45_000;
/** How long one try of a repeated action may take. */
const BRIEFLY = { timeout: 5000 };

async function untilItWorks(action) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await action();
    } catch (error) {
      if (error.name !== 'TimeoutError' || Date.now() > deadline) throw error;
    }
  }
}

const exactly = (text) => new RegExp(`^\\s*${RegExp.escape(text)}\\s*$`);

export function driveWorkbench(page: Page) {
  const panel = page.frameLocator('iframe.webview[src*="extensionId=redline."]').frameLocator('#active-frame');
  const message = panel.getByRole('textbox', { name: 'Message' });
  const quickInput = page.locator('.quick-input-widget input[type="text"], .quick-input-widget input[type="password"]');
  const activeGroup = page.locator('.editor-group-container.active');
  /** The text of the active editor; in a diff, of its right side. */
  const code = activeGroup.locator('.monaco-editor .view-lines[role="presentation"]:not(.review-widget *)').last();
  const quickRow = (label) =>
    page
      .locator('.quick-input-list .label-name')
      .filter({ hasText: typeof label === 'string' ? exactly(label) : label });

  /** Types into Quick Open, and picks the row with this label. */
  function quickOpen(text, label) {
    return untilItWorks(async () => {
      if (!(await quickInput.isVisible())) await page.keyboard.press('F1');
      // The list is computed when the text changes, and an extension's commands may have come since the last try.
      await quickInput.fill('', BRIEFLY);
      await quickInput.fill(text, BRIEFLY);
      await quickRow(label).first().waitFor(BRIEFLY);
      // Longer, because a click that lands and then times out would run its command twice.
      await quickRow(label)
        .first()
        .click({ timeout: PATIENCE_MS / 2 });
    });
  }

  /** Runs a command by its whole title in the palette, such as "Redline: Open Chat". */
  const command = (title) => quickOpen(`>${title}`, title);

  async function ready() {
    await page.locator('.explorer-folders-view, .part.editor .tab').first().waitFor({ state: 'attached' });
    await page.locator('[id="status.host"]').waitFor();
  }

  const editorFocused = () => activeGroup.locator('.monaco-editor.focused').waitFor();
  /** Waits until the cursor is in the panel's input. */
  const messageFocused = () => message.and(panel.locator(':focus')).waitFor();

  async function goToLine(line) {
    await quickOpen(`:${line}:1`, new RegExp(`line ${line}\\b`));
    await editorFocused();
  }

  return {
    page,
    /** The frame locator of Redline's panel. */
    panel,
    /** The panel's input. */
    message,
    /** The conversation in the panel. */
    transcript: panel.getByRole('log'),
    /** The chips that will go with the next message. */
    chips: panel.locator('.composer').getByRole('listitem'),
    quickInput,
    code,
    activeTab: activeGroup.locator('.tab.active'),
    ready,
    command,
    goToLine,
    /** A button of the panel, by its accessible name. */
    button: (name) => panel.getByRole('button', { name, exact: true }),
    /** Waits for this text in the conversation. */
    sees: (text) => panel.getByRole('log').getByText(text).first().waitFor(),
    /** Picks a row of the quick pick that is open. */
    pick: (label) => quickRow(label).first().click(),
    type: (text) => page.keyboard.type(text),
    press: (keys) => page.keyboard.press(keys),
    /** The visible text of the active editor, with ordinary spaces. */
    editorText: () =>
      code.evaluate((lines) =>
        [...lines.children]
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .map((line) => line.textContent.replaceAll('\u00a0', ' '))
          .join('\n'),
      ),

    async openChat() {
      await command('Redline: Open Chat');
      await messageFocused();
    },

    messageFocused,
    editorFocused,

    async send(text) {
      await message.fill(text);
      await message.press('Enter');
    },

    async openFile(name) {
      await quickOpen(name, path.basename(name));
      await activeGroup.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    },

    /** Selects whole lines of the active editor, counted from 1. */
    async selectLines(first, last = first) {
      await goToLine(first);
      for (let line = first; line < last; line++) await page.keyboard.press('Shift+ArrowDown');
      await page.keyboard.press('Shift+End');
    },

    /** Picks an entry of the editor's context menu, keeping the selection. */
    async contextMenu(label) {
      const menu = page.locator('.monaco-menu').first();
      await untilItWorks(async () => {
        if (await menu.isVisible()) await page.keyboard.press('Escape');
        await page.keyboard.press('Shift+F10');
        await menu.getByRole('menuitem', { name: label }).hover(BRIEFLY);
      });
      // A menu ignores clicks in its first moments, but not keys.
      await page.keyboard.press('Enter');
      await menu.waitFor({ state: 'hidden' });
    },

    async reload() {
      const loaded = page.waitForEvent('load');
      await command('Developer: Reload Window');
      await loaded;
      await ready();
    },

    async screenshot(file) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      await page.screenshot({ path: file });
    },
  };
}
