import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually, startEditor } from './driver';

test('a notification stays text, and a previewed page runs but can reach nothing', async () => {
  const editor = await startEditor();
  const probe = `fetch("${editor.fake.url}/leak").then(() => "reached", () => "blocked").then((word) => (said.textContent = word))`;
  editor.write('page.html', `<h1 style="color: rgb(1, 2, 3)">Chart</h1><p id="said"></p><script>${probe}</script>`);
  let release;
  const outOfSight = new Promise((resolve) => (release = resolve));
  editor.fake.script(
    () =>
      outOfSight.then(() => [
        call('TodoWrite', { todos: [{ content: 'Draw the chart', status: 'in_progress' }] }),
        call('PushNotification', { message: 'Ready [now](command:workbench.action.reloadWindow)' }),
        call('Artifact', { file_path: 'page.html', title: 'The chart' }),
        call('ReportFindings', {
          findings: [
            {
              file: 'page.html',
              line: 1,
              summary: 'No `lang`.',
              failure_scenario: 'A screen reader guesses.',
              severity: 'low',
            },
          ],
        }),
      ]),
    call('AskUserQuestion', {
      questions: [{ question: 'Which axis?', options: [{ label: 'Linear', description: 'As now' }, { label: 'Log' }] }],
    }),
  );
  await editor.openChat();
  await editor.send('Draw it');
  await editor.sees('Working…');
  await editor.command('View: Toggle Secondary Side Bar Visibility');
  await editor.message.waitFor({ state: 'hidden' });
  release();
  const toast = editor.page.locator('.notification-list-item-message', { hasText: 'Redline says: Ready' });
  await toast.waitFor();
  expect(await toast.locator('a').count()).toBe(0);
  await editor.command('Notifications: Clear All Notifications');
  await editor.openChat();

  await editor.sees('Which axis?');
  await editor.button('Preview').click();
  const preview = await eventually(
    () => editor.page.frames().find((frame) => frame.url() === 'about:srcdoc') ?? expect.fail('no preview'),
  );
  await preview.getByText('blocked').waitFor();
  expect(await preview.locator('h1').evaluate((heading) => getComputedStyle(heading).color)).toBe('rgb(1, 2, 3)');
});
