// A hook may discard a message for holding a secret, so nothing of Redline's may keep it or pass it on.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bash } from '../../support/tools';
import { on, startHooked } from './support';

const hooks = { UserPromptSubmit: on('grep -q hunter2 && echo "a password" >&2 && exit 2; true') };
const message = (text) => ({ text, attachments: [], chips: [] });

test('a discarded message is wiped from the disk, title and all, and the conversation goes on', async () => {
  const redline = await startHooked(hooks);
  const { conversation, agent, fake } = redline;
  redline.send('é hunter2');
  await redline.idle();
  expect((await agent.library.list()).map(({ title }) => title)).toEqual(['Message not sent']);
  fake.script(async () => {
    redline.send('again hunter2');
    await redline.handle({ type: 'requeue', id: redline.status().queue[0].id, untilEnd: true });
    return 'Hello.';
  });
  redline.send('hi');
  await redline.idle();
  await conversation.close();
  const saved = fs.readdirSync(agent.store.folder).map((name) => fs.readFileSync(path.join(agent.store.folder, name)));
  expect(saved.join()).not.toContain('hunter2');
  const reopened = await redline.open(conversation.id);
  expect(reopened.status()).toMatchObject({ title: 'hi', queue: [] });
  expect(reopened.items().map(({ kind }) => kind)).toEqual(['notice', 'user', 'reply', 'notice']);
});

test("auto mode's classifier is not sent a message that the hook has yet to see", async () => {
  const redline = await startHooked(hooks, { mode: 'auto', fakeOptions: { otherwise: 'Done.' } });
  const turn = redline.turn(() => {
    redline.conversation.send(message('later hunter2'), true);
    return bash('node -p 1');
  });
  await redline.answer('allow');
  await turn;
  expect(JSON.stringify(redline.fake.requests.map(({ body }) => body))).not.toContain('hunter2');
});
