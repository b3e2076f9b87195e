import axe from 'axe-core';
import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { bash, write } from '../support/tools';
import { openPanel, painted } from './page';

const REPLY = `## Cause\n\nSee \`a.js:1\` and [the guide](https://example.com).\n\n- One\n\n| A | B |\n|-|-|\n| 1 | 2 |\n
\`\`\`js\nclass Cart { total(items) { return items.length + 1 + "${'wide '.repeat(30)}"; } } // cents\n\`\`\`\n\nFinished.`;
const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] };
const files = { 'a.js': '// One\nlet a = 1;\n', 'long.txt': 'line\n'.repeat(100), '.claude/settings.json': { hooks } };
const asking = () =>
  call('AskUserQuestion', { questions: [{ question: 'Which?', options: [{ label: 'Red' }, { label: 'Blue' }] }] });

/** Takes the panel through its states and screens, and calls `visit` in each. */
async function tour(visit) {
  const panel = await openPanel({
    files,
    script: [
      [call('Read', { file_path: 'a.js' }), call('Read', { file_path: 'none.js' }), bash('cat long.txt')],
      call('TodoWrite', { todos: [{ content: 'Fix', status: 'in_progress', activeForm: 'Fixing' }] }),
      asking(),
      write('a.js', '// One\nlet a = 2;\n'),
      bash('touch b'),
      REPLY,
    ],
    fakeOptions: { otherwise: 'Done.' },
  });
  const { page, ask, shows, button, message } = panel;
  const at = async (name, ready) => {
    await ready;
    await painted(page);
    await visit(name, panel);
  };
  await at('welcome', button('Trust').click({ trial: true }));
  await message.fill('/co');
  await at('menu', page.getByRole('option', { name: '/compact' }).waitFor());
  await ask();
  await page.getByRole('radio', { name: 'Red' }).press('Space');
  await at('question', button('Answer').click({ trial: true }));
  await button('Answer').click();
  await button('Don’t ask again').click();
  await button('Reject with a reason').click();
  await button('Comment on line 2').click();
  await at('prompt and diff', button('Deny').click({ trial: true }));
  await button('Deny').click();
  await shows('Finished.');
  for (const name of [/cat long.txt/, /^Tasks/, /^Not applied yet/]) await page.getByRole('button', { name }).click();
  await at('reply', page.locator('.code-block .hljs-keyword').first().waitFor());
  await button('Accept all').click();
  await message.press('Control+f');
  await at('find', page.getByRole('search').waitFor());
  await button('Close find').click();

  const screens = {
    help: () => shows('New line'),
    context: () => shows('System prompt'),
    permissions: () => shows('Recently denied'),
    doctor: () => page.locator('.screen li').first().waitFor(),
    mcp: () => button('Add a server').click(),
    rewind: () => page.locator('.rewind .list-row').first().waitFor(),
    resume: async () => {
      await page.locator('.history .list-row').hover();
      await button('Rename').click();
    },
  };
  for (const [name, ready] of Object.entries(screens)) {
    await ask(`/${name}`);
    await at(name, ready());
    await page
      .locator('.stage-layer:not([inert])')
      .getByRole('button', { name: /^Close/ })
      .click();
  }
  panel.fake.script(call('ExitPlanMode', { plan: '1. Write' }));
  await ask('/plan more');
  await at('plan', button('Keep planning').click({ trial: true }));
}

test('axe finds nothing serious in any state, light or dark', { timeout: 180_000 }, async () => {
  const found = [];
  await tour(async (state, { page }) => {
    if (state === 'welcome') await page.evaluate(axe.source);
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      const options = colorScheme === 'dark' ? { runOnly: ['color-contrast'] } : {};
      const { violations } = await page.evaluate((options) => globalThis.axe.run(options), options);
      for (const { id, nodes } of violations.filter(({ impact }) => ['serious', 'critical'].includes(impact)))
        found.push(...nodes.map(({ html, any }) => `${state}: ${id}: ${html.slice(0, 90)} ${any[0]?.message ?? ''}`));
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

test('a question, a change and a command are answered by keyboard alone, and the focus is never lost', async () => {
  const { page, ask, shows, button, read, exists } = await openPanel({
    script: [asking(), write('a.txt', 'a'), bash('touch b'), 'Done.'],
  });
  const focused = (target) => target.evaluate((element) => element.getRootNode().activeElement === element);
  async function tabTo(target) {
    await target.click({ trial: true });
    for (let presses = 0; !(await focused(target)); presses++) {
      expect(presses).toBeLessThan(40);
      await page.keyboard.press('Tab');
    }
  }
  const keepsFocus = () =>
    eventually(async () => expect(await page.locator('#root :focus').count()).toBeGreaterThan(0));
  await ask();
  await page.keyboard.press('Control+ArrowUp');
  await tabTo(page.getByRole('radio', { name: 'Red' }));
  await page.keyboard.press('Space');
  for (const name of ['Answer', 'Accept', 'Allow']) {
    await tabTo(button(name));
    await page.keyboard.press('Enter');
    await button(name).waitFor({ state: 'detached' });
    await keepsFocus();
  }
  await shows('Done.');
  expect([read('a.txt'), exists('b')]).toEqual(['a', true]);
});

test('the font size reaches text, buttons and pickers, and 0 gives the default back', async () => {
  const { page, controller, message, button } = await openPanel({ files });
  const parts = [message, button('Trust'), page.getByRole('combobox', { name: 'Mode', exact: true }).locator('[slot]')];
  const sizes = () => Promise.all(parts.map((part) => part.evaluate((it) => globalThis.getComputedStyle(it).fontSize)));
  controller.update({ fontSize: 20 });
  await eventually(async () => expect(await sizes()).toEqual(['20px', '19px', '19px']));
  controller.update({ fontSize: 0 });
  await eventually(async () => expect(await sizes()).toEqual(['14px', '13px', '13px']));
});
