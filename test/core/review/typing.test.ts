import fs from 'node:fs';
import { expect, test } from 'vitest';
import { edit, read, startTools } from '../../support/tools';

async function startTyping(content = 'a\n\nb\n\nc\n') {
  const tools = await startTools({ f: content });
  await tools.run(read('f'), edit('f', 'b', 'B'));
  const { review } = tools.conversation;
  const shown = tools.changes();
  const { merged } = await review.standing('pending', tools.at('f'));
  const draft = { basis: merged, text: merged };
  const type = (from, to) => review.alter(tools.at('f'), Object.assign(draft, { text: draft.text.replace(from, to) }));
  const decideShown = (verdict, more) =>
    tools.handle({ type: 'decide', stage: 'pending', verdict, files: shown, ...more });
  return { ...tools, review, type, decideShown };
}

test('Accept from a panel that has yet to show the typing writes it, and the model hears of it once', async () => {
  const { review, type, decideShown, tree, news } = await startTyping();
  type('B', 'B1');
  await review.settled();
  type('B1', 'B12');
  await decideShown('accept');
  expect(tree().f).toBe('a\n\nB12\n\nc\n');
  const told = await news();
  expect(told.match(/altered your/g)).toHaveLength(1);
  expect(told).toContain('-B\n+B12\n');
});

test('typing that is taken back is no news', async () => {
  const { review, type, news } = await startTyping();
  type('B', 'B1');
  await review.settled();
  type('B1', 'B');
  await review.settled();
  expect(await news()).not.toContain('altered');
});

test("the agent's edit merges with typing that began before it, and still has to be seen", async () => {
  const { run, type, decideShown, decide, tree, notices } = await startTyping();
  await run(edit('f', 'c', 'C'));
  type('B', 'mine');
  await decideShown('accept');
  expect(notices().join()).toContain('Look at it again');
  await decide('accept');
  expect(tree().f).toBe('a\n\nmine\n\nC\n');
});

test('on the same line the typing wins, and the model is told what it replaced', async () => {
  const { run, review, type, decide, tree, news } = await startTyping();
  await run(edit('f', 'B', 'theirs'));
  type('B', 'mine');
  await review.settled();
  await decide('accept');
  expect(tree().f).toBe('a\n\nmine\n\nc\n');
  expect(await news()).toContain('-theirs\n+mine\n');
});

test('typing may renumber the hunks, so an older number is refused', async () => {
  const { type, decideShown, tree, notices } = await startTyping();
  type('a', 'A');
  await decideShown('accept', { hunk: 0 });
  expect(notices().join()).toContain('Look at it again');
  expect(tree().f).toBe('a\n\nb\n\nc\n');
});

test('typing that the encoding cannot store stops Accept until it is mended', async () => {
  const { type, decideShown, at, notices } = await startTyping(Buffer.from('é\n\nb\n', 'latin1'));
  type('B', 'Bя');
  await decideShown('accept');
  expect(notices().join()).toContain('cannot store "я"');
  expect(fs.readFileSync(at('f'), 'latin1')).toBe('é\n\nb\n');
  type('я', 'ü');
  await decideShown('accept');
  expect(fs.readFileSync(at('f'), 'latin1')).toBe('é\n\nBü\n');
});
