// What the core does with a language service's answers. test/extension/language.ts has the real service.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { edit, read, startTools } from '../support/tools';

/** Every line with "bad" is an error, in any file, and every "name" is one symbol. */
async function start(files, { deny = [], mode = undefined, fails = () => false } = {}) {
  const checks = [];
  const host = ({ at }) => {
    const places = (path, word) =>
      fs
        .readFileSync(path, 'utf8')
        .split('\n')
        .flatMap((text, line) =>
          text.includes(word) ? { path, line: line + 1, character: text.indexOf(word) + 1 } : [],
        );
    const all = Object.keys(files).map(at);
    const problem = { severity: 'error', source: 'lint', code: '1', message: 'Bad.' };
    const language = {
      dependents: async () => [],
      async check(paths) {
        checks.push(paths);
        if (fails()) throw new Error('The service crashed.');
        return new Map(all.map((path) => [path, places(path, 'bad').map((place) => ({ ...place, ...problem }))]));
      },
      query: async () => all.flatMap((path) => places(path, 'name').map((place) => ({ place }))),
      rename: async (_place, newText) =>
        all.flatMap((path) => places(path, 'name').map((place) => ({ ...place, oldText: 'name', newText }))),
    };
    return { language };
  };
  return { ...(await startTools(files, { host, mode, settings: { permissions: { deny } } })), checks };
}
const lsp = (operation, more = {}) => call('LSP', { operation, filePath: 'a', line: 1, query: 'name', ...more });

test('a step is checked once, and only a problem more than before is new', async () => {
  const { run, fake, checks } = await start({ a: 'one\nbad\ntwo\n' }, { mode: 'acceptEdits' });
  await run(read('a'), edit('a', 'one', 'zero\none'), edit('a', 'two', 'bad too'));
  expect(fake.newest()).toMatch(/applied:\na:4:1 error \(lint 1\): Bad\.\n</);
  await run(read('a'));
  expect(checks).toHaveLength(2);
});

test('a failing service stops no edit, and is not taken for clean', async () => {
  const { run, fake, read: text } = await start({ a: 'one\n' }, { mode: 'acceptEdits', fails: () => true });
  await run(read('a'), edit('a', 'one', 'two'));
  expect(text('a')).toBe('two\n');
  expect(fake.newest()).toContain('there may be errors in: a');
});

test('the offer waits for the end of the review, and leaves out guarded files', async () => {
  const redline = await start({ a: 'one\n', b: 'one\n', '.env': '', hidden: '' }, { deny: ['Read(hidden)'] });
  const offers = () => redline.items('notice').map(({ suggestion }) => suggestion);
  await redline.run(...['a', 'b'].flatMap((name) => [read(name), edit(name, 'one', 'bad')]));
  await redline.decide('accept', 'a');
  for (const name of ['.env', 'hidden']) redline.write(name, 'bad\n');
  await redline.decide('accept', 'b');
  await eventually(() => expect(offers()).toEqual(['Fix 2 new errors']));
  expect(await redline.news()).toMatch(/applied:\na:1:1.*\nb:1:1.*\n</);
  expect(offers()).toEqual([]);
});

test.each(['message', 'rewind'])('the offer outlasts a restart, until a %s', async (end) => {
  const redline = await start({ a: 'one\n' });
  const offers = ({ items }) => items('notice').map(({ suggestion }) => suggestion);
  async function restart({ conversation }) {
    await conversation.close();
    return redline.open(conversation.id);
  }
  await redline.run(read('a'), edit('a', 'one', 'bad'));
  await redline.decide('accept');
  await eventually(() => expect(offers(redline)).toEqual(['Fix 1 new error']));
  const second = await restart(redline);
  expect(offers(second)).toEqual(['Fix 1 new error']);
  await (end === 'message'
    ? second.turn()
    : second.conversation.checkpoints.rewind(second.items('user')[0].id, 'files'));
  expect(offers(second)).toEqual([]);
  expect(offers(await restart(second))).toEqual([]);
});

test('a query shows no guarded file, and a rename that needs a denied one changes nothing', async () => {
  const files = { a: 'name\n', b: 'the name\n', '.env': 'name=secret\n' };
  const { run, changes } = await start(files, { deny: ['Edit(b)'] });
  expect(await run(lsp('findReferences'), lsp('rename', { newName: 'title' }))).toEqual([
    'a:1:1 name\nb:1:5 the name',
    expect.stringMatching(/^Error: Denied/),
  ]);
  expect(changes()).toEqual([]);
});

test('a rename applies at once where edits do, and the model can go on editing', async () => {
  const redline = await start({ a: 'name\nend\n', b: 'the name\n' }, { mode: 'acceptEdits' });
  const result = await redline.last(read('a'), lsp('rename', { newName: 'title' }), edit('a', 'end', 'stop'));
  expect([result, redline.read('a'), redline.read('b')]).toEqual(['Applied: a', 'title\nstop\n', 'the title\n']);
});

test('without language services, neither tool is offered', async () => {
  const { run, fake } = await startTools();
  expect(await run(lsp('hover'))).toEqual([expect.stringContaining('no tool named LSP')]);
  expect(fake.whole()).not.toContain('OpenFile');
});
