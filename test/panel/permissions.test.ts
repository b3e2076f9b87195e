import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { bash, write } from '../support/tools';
import { openPanel } from './page';

const LOCAL = '.claude/settings.local.json';
const PROJECT = '.claude/settings.json';
const modePicker = (page) => page.getByRole('combobox', { name: 'Mode', exact: true });
const modeShown = (page) => modePicker(page).locator('[slot]').innerText();

test.each([
  ['Always allow', true],
  ['Allow in this conversation', false],
])('"%s" grants the rule as it was edited', async (choice, saved) => {
  const { page, ask, button, shows, exists, read, sent, message } = await openPanel({
    script: [bash('touch a'), bash('touch b'), 'Done.'],
  });
  await page.setViewportSize({ width: 250, height: 400 });
  await ask();
  await shows('touch is not allowed by any rule.');
  expect(await page.locator('.prompt vscode-button').allInnerTexts()).toEqual(['Allow', 'Deny']);
  await button('Don’t ask again').click();
  const rule = page.getByRole('textbox', { name: 'Rule' });
  expect(await rule.inputValue()).toMatch(/^Bash\(touch /);

  const top = async (part) => (await part.boundingBox()).y;
  await eventually(async () => expect(await top(button(choice))).toBeLessThan(await top(message)));
  await button('Needs your input').waitFor({ state: 'detached' });

  await rule.fill('touch anything');
  await button(choice).click();
  await shows('"touch anything" is not a rule');
  expect([exists('a'), await rule.inputValue()]).toEqual([false, 'touch anything']);

  await rule.fill('Bash(touch *)');
  await rule.press('Enter');
  expect(sent('answer')).toHaveLength(1);
  await button(choice).click();
  await shows('Done.');
  expect([exists('a'), exists('b'), exists(LOCAL)]).toEqual([true, true, saved]);
  if (saved) expect(JSON.parse(read(LOCAL))).toEqual({ permissions: { allow: ['Bash(touch *)'] } });
});

test('a sandbox in the settings is announced, and its prompts offer no rule', async () => {
  const { ask, shows, button } = await openPanel({
    settings: { sandbox: { enabled: true } },
    script: [bash('touch a')],
  });
  await shows('which Redline does not have');
  await ask();
  await shows('this would run without one');
  expect(await button('Don’t ask again').count()).toBe(0);
});

test('the trust card shows all that would run, blocks nothing, and approves only what it showed', async () => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'echo <b>\u202E' }] }] };
  const settings = { permissions: { allow: ['Bash(touch *)'] }, hooks };
  const {
    page,
    ask,
    shows,
    button,
    write: save,
    exists,
  } = await openPanel({
    files: { [PROJECT]: settings },
    script: [bash('touch a'), 'Done.'],
  });
  const card = page.getByRole('region', { name: 'Folder trust' });
  expect(await card.getByRole('listitem').allInnerTexts()).toEqual(['Bash(touch *)', 'Stop\ncommand echo <b>U+202E']);
  await ask();
  await button('Deny').waitFor();
  await button('2 untrusted settings').click();
  save(PROJECT, JSON.stringify({ ...settings, env: { UNSEEN: '1' } }));
  await button('Trust').click();
  await shows('Done.');
  expect([exists('a'), await card.getByRole('listitem').allInnerTexts()]).toEqual([true, ['UNSEEN: 1']]);
  await button('Not now').click();
  await button('1 untrusted setting').waitFor();
});

test('a mistake in the settings opens at its line, and its warning goes once it is fixed', async () => {
  const { ask, button, shows, sent, at, write: save } = await openPanel({ files: { [PROJECT]: '{\n"a": 1\n"b": 2}' } });
  await shows(/^\.claude\/settings\.json, line 3/);
  await button('Open').click();
  await eventually(() => expect(sent('openFile')).toEqual([{ type: 'openFile', path: at(PROJECT), line: 3 }]));
  save(PROJECT, '{}');
  await ask('/permissions');
  await button('Close permissions').click();
  await eventually(async () => expect(await button('Open').count()).toBe(0));
});

test('/permissions lists rules by source, and retries a denied call by hand', async () => {
  const { page, ask, shows, button, exists, controller } = await openPanel({
    settings: { permissions: { allow: ['Bash(make)'], deny: ['Bash(touch never)'] } },
    files: { [PROJECT]: { permissions: { ask: ['Bash(git push *)'] } } },
    script: [[bash('touch never'), bash('touch a')], 'Both were denied.', bash('touch a'), 'Done.'],
  });
  await controller.receive({ type: 'setMode', mode: 'dontAsk' });
  await ask();
  await shows('Both were denied.');
  await ask('/permissions');
  const rulesOf = (name) => page.getByRole('region', { name }).getByRole('listitem').allTextContents();
  await shows('skipDangerousModePermissionPrompt');
  expect(await rulesOf('User rules')).toEqual(['deny Bash(touch never)', 'allow Bash(make)']);
  expect(await rulesOf('Project rules')).toEqual(['ask Bash(git push *)']);
  expect(await page.getByRole('list', { name: 'Recently denied' }).getByRole('listitem').count()).toBe(2);
  await button('Allow once and retry').click();
  await shows('Done.');
  expect([exists('a'), exists('never')]).toEqual([true, false]);
});

test('/add-dir widens the workspace, and without a path shows the folders', async () => {
  const { page, ask, shows, at } = await openPanel({ files: { '../my lib/a': '', '../other/a': '' } });
  await ask('/add-dir ../my lib');
  await shows('my lib counts as workspace');
  await ask('/add-dir');
  expect(await page.getByRole('list', { name: 'Extra folders' }).innerText()).toBe(at('../my lib'));
  await page.getByRole('textbox', { name: 'Add a folder' }).fill('../other');
  await page.keyboard.press('Enter');
  await shows('other counts as workspace');
});

test('the picker offers only the modes that are on, each with its meaning', async () => {
  const { page } = await openPanel({ settings: { disableAutoMode: 'disable' } });
  await modePicker(page).click();
  expect(await modePicker(page).getByRole('option').allTextContents()).toEqual(
    [/^Manual Edits wait/, /^Accept edits Edits apply/, /^Plan Explores/, /^Don't ask Whatever/].map((start) =>
      expect.stringMatching(start),
    ),
  );
});

test('no key alone leads into bypass', async () => {
  const { page, message, button, sent } = await openPanel({ settings: { skipDangerousModePermissionPrompt: true } });
  for (const next of ['Accept edits', 'Plan', 'Auto', 'Manual']) {
    await message.press('Shift+Tab');
    await eventually(async () => expect(await modeShown(page)).toBe(next));
  }
  await modePicker(page).press('End');
  await button('Switch to Bypass').click({ trial: true });
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await button('Switch to Bypass').waitFor({ state: 'detached' });
  expect([await modeShown(page), sent('setMode').length]).toEqual(['Manual', 0]);

  await modePicker(page).click();
  await page.getByRole('option', { name: 'Bypass' }).click();
  await button('Switch to Bypass').click();
  await eventually(async () => expect(await modeShown(page)).toBe('Bypass'));
});

test('a paused auto mode says so until a call is allowed', async () => {
  const blocked = () => [bash('node -e 0'), '{"reason": "Too risky.", "verdict": "block"}'];
  const { page, ask, shows, button, controller } = await openPanel({
    script: [...blocked(), ...blocked(), ...blocked(), bash('node -e 1'), 'Done.'],
  });
  await controller.receive({ type: 'setMode', mode: 'auto' });
  await ask();
  await shows('Auto mode is paused.');
  await button('Show').click();
  await page.getByRole('list', { name: 'Recently denied' }).getByText('Too risky.').waitFor();
  await page.keyboard.press('Escape');
  await button('Allow').click();
  await shows('Done.');
  await button('Show').waitFor({ state: 'detached' });
});

async function withPlan(...after) {
  const exit = call('ExitPlanMode', { plan: '1. Write a.txt' });
  const panel = await openPanel({ script: [exit, ...after], fakeOptions: { otherwise: 'Done.' } });
  await panel.ask('/plan add a file');
  await panel.shows('Go ahead with this plan?');
  const [{ id, path }] = (await panel.controller.conversation()).view.status.prompts;
  await panel.controller.receive({ type: 'annotatePlan', id, comments: [{ quote: 'a.txt', text: 'In capitals.' }] });
  await panel.shows('In capitals.');
  return { ...panel, path, told: () => panel.fake.resultOf(exit).text };
}

test.each([
  ['Yes, review edits', 'Manual', false],
  ['Yes, accept edits', 'Accept edits', true],
  ['Yes, in auto mode', 'Auto', true],
  ['Keep planning', 'Plan', false],
])('/plan, and then "%s", leads to %s', async (answer, mode, written) => {
  const { page, button, shows, exists, fake, told, sent, path } = await withPlan(write('a.txt', 'a'));
  expect(fake.newest(0)).toMatch(/Mode: Plan.*add a file$/s);
  await button('Edit or comment').click();
  await page.getByRole('textbox', { name: 'Comment on the plan' }).fill('Be brief.');
  await button(answer).click();
  await shows('Done.');
  expect(told()).toContain('Their comment on "a.txt": In capitals.\n\nTheir comment: Be brief.');
  expect([await modeShown(page), exists('a.txt'), sent('openFile')[0].path]).toEqual([mode, written, path]);
});

test('comments on a plan go with a message that answers it', async () => {
  const { ask, shows, told } = await withPlan();
  await ask('See my comments.');
  await shows('Done.');
  expect(told()).toMatch(/not approved.*In capitals\./s);
});

test('comments on a plan outlast Stop', async () => {
  const { button, shows } = await withPlan();
  await button('Stop').click();
  await shows(/were not sent:\s+In capitals\./);
});

test('each press of Shift+Tab counts, even before the panel has heard of the last', async () => {
  const { page, message } = await openPanel();
  await eventually(async () => expect(await modeShown(page)).toBe('Manual'));
  await message.evaluate((input) => {
    for (let press = 0; press < 2; press++)
      input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Tab', shiftKey: true, bubbles: true }));
  });
  await eventually(async () => expect(await modeShown(page)).toBe('Plan'));
});
