// One policy guards every way that a file's text can reach the model.
import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { bash, edit, glob, grep, move, read, remove, write } from '../../support/tools';

const TOKEN = 'fake-token-1234';
const files = {
  '.env': `KEY=${TOKEN}\n`,
  'vault/a.txt': `KEY=${TOKEN}\n`,
  'src/a.ts': 'KEY\n',
  '.gitignore': '.env\n',
};
const settings = { permissions: { deny: ['Read(vault/**)'] } };
const unattended = { files, settings, mode: 'acceptEdits', host: { interactive: false } };

test.each(['.env', 'vault/a.txt'])('no tool shows %s', async (name) => {
  const { turn, fake, exists } = await startAgent(unattended);
  await turn([read(name), grep('KEY', { path: name, output_mode: 'content' }), edit(name, 'KEY=fake-token', 'x')]);
  await turn([grep('KEY', { output_mode: 'content', glob: '*' }), glob('**'), move(name, 'moved'), read('moved')]);
  await turn(
    [`cat ${name}`, `sort < ${name}`, `cp ${name} copy; cat copy`, `mv ${name} b; cat b`].map((each) => bash(each)),
  );
  await turn(
    ['grep -r KEY .', 'cat .e* vault/*', 'cp -r . src/all', 'mv vault open; cat open/a.txt'].map((each) => bash(each)),
  );
  await turn(remove(name));
  expect(fake.whole()).toContain('src/a.ts:1:KEY');
  expect(fake.whole()).not.toContain(TOKEN);
  expect([name, 'moved', 'copy', 'src/all'].map(exists)).toEqual([true, false, false, false]);
});

test('moving a secret asks before it is even staged', async () => {
  const { send, prompt, changes } = await startAgent({ files, script: [move('.env', 'plain.txt')] });
  send();
  expect((await prompt()).reason).toContain('secrets');
  expect(changes()).toEqual([]);
});

test('a recursive reader runs where nothing is guarded, and is pointed to Grep elsewhere', async () => {
  const { turn, fake } = await startAgent({ files });
  const calls = [bash('grep -r KEY src'), bash('grep -r KEY .')];
  await turn(calls);
  expect(calls.map((made) => fake.resultOf(made).text)).toEqual(['src/a.ts:KEY', expect.stringContaining('Use Grep')]);
});

test('git diff is held up by a tracked secret, but not by an ignored one', async () => {
  const { turn, fake, commitAll, git, write: save } = await startAgent({ files, host: { interactive: false } });
  commitAll();
  const [first, second] = [bash('git diff'), bash('git diff')];
  await turn(first);
  git('add', '--force', '.env');
  save('.env', `KEY=${TOKEN}5\n`);
  await turn(second);
  expect([first, second].map((made) => fake.resultOf(made).isError)).toEqual([false, true]);
  expect(fake.whole()).not.toContain(TOKEN);
});

test('a selection in a guarded file is withheld, even when pinned', async () => {
  const { agent, send, idle, fake, at, notices } = await startAgent({ files, settings, script: ['Hello.'] });
  const selection = (name, text) => ({ kind: 'selection', path: at(name), startLine: 1, endLine: 1, text });
  send('hello', [selection('.env', TOKEN), selection('vault/a.txt', TOKEN), selection('src/a.ts', 'harmless')]);
  await idle();
  expect(fake.whole()).toContain('harmless');
  expect(fake.whole()).not.toContain(TOKEN);
  expect(notices()).toHaveLength(2);
  const verdicts = ['.env', 'vault/a.txt', 'a.pem', '.env.example', 'src/a.ts'].map((name) =>
    agent.mayAttach(at(name)),
  );
  expect(await Promise.all(verdicts)).toEqual([false, false, false, true, true]);
});

test('a withheld selection loses its chip, for good', async () => {
  const { conversation, idle, items, at, open } = await startAgent({ files, settings, script: ['Hello.'] });
  const names = ['.env', 'src/a.ts'];
  conversation.send({
    text: 'hello',
    attachments: names.map((name) => ({ kind: 'selection', path: at(name), startLine: 1, endLine: 1, text: 'x' })),
    chips: names.map((name) => ({ id: name, kind: 'selection', label: name, detail: '', path: at(name) })),
  });
  await idle();
  const shown = [{ text: 'hello', chips: [{ label: 'src/a.ts' }] }];
  expect(items('user')).toMatchObject(shown);
  await conversation.close();
  expect((await open(conversation.id)).items('user')).toMatchObject(shown);
});

test('a key that the user fills in does not come back in the complaint about an edit', async () => {
  const { turn, fake, write: save } = await startAgent({ mode: 'acceptEdits' });
  await turn(write('.env', 'A=1\nKEY=fake-token-here\nB=2\n'));
  save('.env', `A=1\nKEY=${TOKEN}\nB=2\n`);
  await turn(edit('.env', 'A=1\nKEY=fake-token-here\nB=2', 'x'));
  expect(fake.whole()).not.toContain(TOKEN);
});

test('a key that the user types into a staged file is quoted neither in a note nor after compaction', async () => {
  const { turn, fake, conversation, changes, handle, idle } = await startAgent();
  await turn(write('.env', 'KEY=\n'));
  conversation.review.alter(changes()[0].path, { basis: 'KEY=\n', text: `KEY=${TOKEN}\n` });
  await conversation.review.settled();
  await turn();
  expect(fake.newest()).toContain('altered your staged version of .env');
  fake.script('A summary.');
  await handle({ type: 'compact' });
  await idle();
  await turn();
  expect(JSON.stringify(fake.requests.map(({ body }) => body))).not.toContain(TOKEN);
});

test('a key among installed packages does not hold up a grep that leaves their folder out', async () => {
  const { turn, fake } = await startAgent({
    files: { 'a.ts': 'KEY\n', 'lib/node_modules/tls/a.pem': `KEY=${TOKEN}\n` },
  });
  const calls = ['. --exclude-dir={.git,node_modules}', '. --exclude-dir=node', 'lib --exclude-dir=project'].map(
    (rest) => bash(`grep -r KEY ${rest}`),
  );
  await turn(calls);
  expect(calls.map((made) => fake.resultOf(made).isError)).toEqual([false, true, true]);
  expect(fake.whole()).not.toContain(TOKEN);
});
