import { expect, test } from 'vitest';
import { call, say, think } from '../fake/server';
import { startAgent } from '../support/agent';

const files = { 'sum.js': 'exports.sum = (a, b) => a - b;\n' };

async function upToTheTestCommand() {
  const check = call('Bash', { command: `node -e "console.log('sum is', require('./sum').sum(2, 3))"` });
  const redline = await startAgent({
    files,
    script: [
      [think('Look first.'), say('Looking.'), call('Grep', { pattern: 'sum' }), call('Read', { file_path: 'sum.js' })],
      [think('A wrong sign.'), call('Edit', { file_path: 'sum.js', old_string: 'a - b', new_string: 'a + b' })],
      check,
      'Fixed.',
    ],
  });
  redline.send('fix this', [
    { kind: 'selection', path: redline.at('sum.js'), startLine: 1, endLine: 1, text: 'a - b' },
  ]);
  expect(await redline.prompt()).toMatchObject({ tool: 'Bash', pending: [redline.at('sum.js')] });
  expect(redline.read('sum.js')).toBe(files['sum.js']);
  return { ...redline, check };
}

test('one answer accepts the edit and runs the command, and the conversation reopens the same', async () => {
  const { fake, check, answer, idle, read, conversation, open } = await upToTheTestCommand();
  expect(fake.newest(0)).toContain('<ide_selection path="sum.js" lines="1">\na - b\n</ide_selection>\nfix this');
  await answer('allow');
  await idle();
  expect(read('sum.js')).toBe('exports.sum = (a, b) => a + b;\n');
  expect(fake.resultOf(check).text).toBe('sum is 5');
  expect(fake.newest()).toContain('The user accepted (now on disk): sum.js');

  await conversation.close();
  const reopened = await open(conversation.id);
  expect(reopened.conversation.view.snapshot()).toEqual(conversation.view.snapshot());
  await reopened.turn();
  expect(reopened.notices()).toEqual([]);
});

test('rejecting the edit sends the command back', async () => {
  const { fake, check, decide, idle, read } = await upToTheTestCommand();
  await decide('reject');
  await idle();
  expect(read('sum.js')).toBe(files['sum.js']);
  expect(fake.resultOf(check)).toMatchObject({ isError: true, text: expect.stringContaining('Not run') });
  expect(fake.newest()).toContain('The user rejected (not applied): sum.js');
});
