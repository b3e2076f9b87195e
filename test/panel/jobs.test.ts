import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { bash } from '../support/tools';
import { openPanel } from './page';

const settings = { permissions: { allow: ['Bash'] } };

test('a running command can be moved or ended, and background work is listed above the input', async () => {
  const asking = "printf 'Password: '; sleep 100";
  const { page, ask, button, shows, sent, root } = await openPanel({
    settings,
    script: [
      call('ScheduleWakeup', { delaySeconds: 3600, prompt: 'Check the build' }),
      bash("echo 'Listening on <b>3000</b>'; sleep 100", { description: 'Dev server' }),
      bash(asking),
      'Carried on.',
    ],
  });
  await ask();
  await button('Move to background').click();
  const list = page.getByRole('list', { name: 'Background work' });
  await list.getByRole('button', { name: 'Dev server Listening on <b>3000</b>' }).waitFor();
  await button('Open in terminal').click();
  await eventually(() => expect(sent('openInTerminal')).toMatchObject([{ command: asking, directory: root }]));
  await button('End this command').click();
  await shows('Carried on.');
  await button('Stop Dev server').click();
  await page.setViewportSize({ width: 250, height: 700 });
  expect(await list.getByText(/\d:\d\d/).evaluate((due) => due.scrollWidth - due.clientWidth)).toBe(0);
  await button('Cancel Check the build').click();
  await list.waitFor({ state: 'detached' });
});

test('!command runs with no request, and its output goes with the next message', async () => {
  const { page, ask, shows, fake } = await openPanel({ script: ['Thanks.'] });
  await ask('!echo $((6 * 7)); exit 2');
  await page.getByRole('button', { name: /^Remove \$ echo/ }).waitFor();
  await shows('42');
  expect(fake.requests).toEqual([]);
  await ask('Why?');
  await shows('Thanks.');
  expect(fake.newest()).toMatch(/<attachment.*\n42\n\[exit code 2]/s);
});
