import { expect, test } from 'vitest';
import { eventually } from '../support/agent';
import { openPanel } from './page';

test('the panel reaches for the server once the user types, and not before', async () => {
  const { message, fake } = await openPanel();
  await message.focus();
  expect(fake.greetings).toEqual([]);
  await message.pressSequentially('Hi');
  await eventually(() => expect(fake.greetings).not.toEqual([]));
  expect(fake.requests).toEqual([]);
});
