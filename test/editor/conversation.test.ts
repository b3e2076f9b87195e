import { expect, test } from 'vitest';
import { call, say } from '../fake/server';
import { eventually, startEditor } from './driver';

test('Stop ends the request, and Esc ends the running command', async () => {
  const editor = await startEditor({
    script: [
      { content: [say('This reply never ends')], fault: 'stall', faultAfter: -3 },
      call('Bash', { command: 'echo $$ > pid; echo "started $((6 * 7))"; exec sleep 600' }),
    ],
  });
  await editor.openChat();
  await editor.send('talk');
  await editor.sees('This reply never ends');
  await editor.button('Stop').click();
  await editor.fake.requests[0].closed;
  await editor.button('Stop').waitFor({ state: 'hidden' });

  await editor.send('wait');
  await editor.button('Allow').click();
  await editor.sees('started 42');
  const isRunning = () => process.kill(Number(editor.read('pid')), 0);
  expect(isRunning()).toBe(true);
  await editor.message.press('Escape');
  await eventually(() => expect(isRunning).toThrow('ESRCH'));
  await editor.button('Stop').waitFor({ state: 'hidden' });
  expect(editor.fake.requests).toHaveLength(2);
});

test('New Conversation starts afresh, and History goes back', async () => {
  const editor = await startEditor({ script: ['Apples are red.', 'Pears are green.', 'Some are green.'] });
  await editor.openChat();
  await editor.send('about apples');
  await editor.sees('Apples are red.');

  await editor.page.getByRole('button', { name: 'New Conversation' }).click();
  await editor.transcript.getByText('Apples are red.').waitFor({ state: 'hidden' });
  await editor.send('about pears');
  await editor.sees('Pears are green.');
  expect(editor.fake.whole()).not.toContain('apples');

  await editor.page.getByRole('button', { name: 'History', exact: true }).click();
  const history = editor.panel.getByRole('region', { name: 'History' });
  await history.getByRole('button', { name: 'about pears' }).waitFor();
  await history.getByRole('button', { name: 'about apples' }).click();
  await editor.sees('Apples are red.');
  await editor.send('all of them?');
  await editor.sees('Some are green.');
  expect(editor.fake.whole()).toContain('about apples');
  expect(editor.fake.whole()).not.toContain('pears');
});
