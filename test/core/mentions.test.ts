import fs from 'node:fs';
import { expect, test } from 'vitest';
import { MentionMenu } from '../../src/hosts/panel/mention-menu';
import { startAgent, startProject } from '../support/agent';
import { runCommand } from '../support/command';
import { edit, write } from '../support/tools';
import { png } from './media/samples';

const files = {
  'a.ts': 'ONE\r\nTWO\r\nTHREE\r\n',
  'my notes.md': 'SPACED\n',
  'test/deep/b.ts': 'DEEP\n',
  '.env': 'HUSH=1\n',
};

async function start(options = {}) {
  const redline = await startAgent({ files, fakeOptions: { otherwise: 'Done.' }, ...options });
  const ask = async (text) => {
    redline.send(text);
    await redline.idle();
    return redline.fake.newest();
  };
  return { ...redline, ask, attached: () => redline.items('tool').map((item) => item.subject) };
}

const twoRoots = {
  files: { 'one/same.ts': 'FIRST\n', 'two/same.ts': 'SECOND\n', 'two/only.ts': 'ONLY\n', 'one/git': '' },
  host: ({ at }) => ({ roots: [at('one'), at('two')] }),
};

test('files, lines, folders and names with spaces are attached once', async () => {
  const { ask, attached } = await start();
  const lines = await ask('See @a.ts#2-2.');
  expect(lines).toContain('2\tTWO');
  expect(lines).not.toMatch(/ONE|THREE/);
  const sent = await ask('(@a.ts), @a.ts, @"my notes.md", @my\\ notes.md and @test/?');
  expect(sent).toMatch(/1\tONE\n2\tTWO[^]*SPACED[^]*deep\/b\.ts/);
  expect(attached()).toEqual(['a.ts#2-2', 'a.ts', 'my notes.md', 'test']);
  expect(await ask('Thanks')).not.toContain('ONE');
});

test('lines may be written as compilers write them, and a time of day is no mention', async () => {
  const { ask, attached, notices } = await start();
  await ask('@a.ts:1, @a.ts:2-3 and @a.ts:3:14 fail @10:30');
  expect([attached(), notices()]).toEqual([['a.ts#1-1', 'a.ts#2-3', 'a.ts#3-3'], []]);
});

test('addresses, decorators, packages and code are not mentions', async () => {
  const { ask, attached, notices } = await start();
  await ask('me@a.ts @Component @types/node `cat @a.ts` @test() @ @.\n@test\ndef f(): pass\n```\n@a.ts\n```');
  expect([attached(), notices()]).toEqual([[], []]);
});

test('a whole file counts as read, some lines do not, and a staged edit is what is sent', async () => {
  const { ask, turn, changes } = await start();
  await ask('@a.ts#1 and @"my notes.md"');
  await turn([write('a.ts', 'lost\n'), edit('my notes.md', 'SPACED', 'STAGED')], write('new.ts', 'FRESH\n'));
  expect(changes().map(({ label }) => label)).toEqual(['my notes.md', 'new.ts']);
  expect(await ask('@"my notes.md" @new.ts')).toMatch(/STAGED[^]*FRESH/);
});

test('a secret, a link to one, a denied file and a missing one are refused aloud', async () => {
  const { ask, at, notices, fake } = await start({ settings: { permissions: { deny: ['Read(test/**)'] } } });
  fs.symlinkSync(at('.env'), at('link.txt'));
  await ask('@.env @link.txt @test/deep/b.ts @gone.ts#3 @a.ts#9 @problems');
  expect(JSON.stringify(fake.requests.at(-1).body)).not.toMatch(/HUSH|DEEP/);
  const causes = ['secrets', 'secrets', 'forbids', 'no such file', 'only 3 lines', 'needs an editor'];
  expect(notices()).toEqual(causes.map((cause) => expect.stringContaining(cause)));
});

test('@git gives the diff, without guarded files', async () => {
  const { ask, commitAll, write } = await start();
  commitAll();
  for (const [name, text] of Object.entries({ 'a.ts': 'CHANGED\n', '.env': 'HUSH=2\n', 'u.ts': '' })) write(name, text);
  const sent = await ask('Review @git');
  expect(sent).toMatch(/Untracked \(1\): u\.ts[^]*\+CHANGED/);
  expect(sent).not.toContain('HUSH');
});

test('a mentioned picture goes as an image', async () => {
  const { ask, fake, at } = await start();
  fs.writeFileSync(at('shot.png'), png(30, 20));
  await ask('@shot.png');
  expect(fake.requests[0].body.messages[0].content.filter(({ type }) => type === 'image')).toHaveLength(1);
});

test('every root counts, and what the menu writes leads to the file that it showed', async () => {
  const { ask, agent, at } = await start(twoRoots);
  const menu = new MentionMenu(agent.findable);
  const offered = async (query) => {
    let rows;
    await menu.answer(query, [at('two/staged.ts')], (shown) => (rows = shown));
    return rows.map(({ text }) => text);
  };
  expect(await offered('same')).toEqual(['@same.ts', '@two/same.ts']);
  expect(await offered('stgd')).toEqual(['@two/staged.ts']);
  expect(await offered('git')).toEqual(['@git', '@./git']);
  expect(await offered('')).toContain('@same.ts');
  expect(await ask('@same.ts @two/same.ts @only.ts')).toMatch(/FIRST[^]*SECOND[^]*ONLY/);
});

test('with no folder open, a file is mentioned by its path', async () => {
  const { ask, at } = await start({ host: { roots: [] } });
  expect(await ask(`@"${at('a.ts')}"`)).toContain('THREE');
});

test('the command line resolves mentions, but not outside the workspace', async () => {
  const project = await startProject({ files, homeFiles: { 'diary.txt': 'PRIVATE' }, script: ['Seen.'] });
  const { stdout, stderr } = await runCommand(project, ['-p', 'see @a.ts#2-3 @~/diary.txt']);
  expect([stdout, stderr]).toEqual(['Seen.\n', expect.stringContaining('outside the workspace')]);
  expect(project.fake.newest()).toContain('2\tTWO\n3\tTHREE');
  expect(project.fake.newest()).not.toContain('PRIVATE');
});
