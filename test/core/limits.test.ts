// Goes past the limits of docs/limits.md that have no test beside their feature.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bounded } from '../../src/context/attachments';
import { Tray } from '../../src/hosts/panel/tray';
import { admitImage } from '../../src/tools/media/image';
import { call } from '../fake/server';
import { eventually } from '../support/agent';
import { bash, edit, glob, grep, read, startTools } from '../support/tools';
import { delegate, startTeam } from './agents/support';
import { withServers } from './mcp/support';
import { pdf } from './media/samples';
import { crowd, startRewind } from './rewind/support';

const many = (count, each) => Array.from({ length: count }, (_, n) => each(n));
const filesOf = (count, each) => Object.fromEntries(many(count, each));

test('an edit may not grow a file past the size at which it could be read and taken back', async () => {
  const { last, read: saved } = await startTools({ a: 'x\n'.repeat(2200) }, { mode: 'acceptEdits' });
  const growing = edit('a', 'x', 'é'.repeat(5000), { replace_all: true });
  expect(await last(read('a'), growing)).toMatch(/^Error: .*larger than 20 MB/);
  expect(saved('a')).toBe('x\n'.repeat(2200));
});

test('what a tool gives is cut, and says how to get the rest', async () => {
  const cell = { cell_type: 'code', source: 'a', outputs: [{ text: `${'o'.repeat(4000)}REST` }] };
  const { run } = await startTools({
    ...crowd(101),
    'wide.txt': `${'w'.repeat(999)}\n`.repeat(200),
    'n.ipynb': { cells: [cell] },
    'huge.txt': `${'h'.repeat(399)}\n`.repeat(90_000),
  });
  const content = { output_mode: 'content', head_limit: 0 };
  expect(
    await run(
      read('wide.txt'),
      read('n.ipynb'),
      glob('crowd/*'),
      grep('w', { ...content, path: 'wide.txt' }),
      grep('h', { ...content, path: 'huge.txt' }),
      bash('head -c 70000000 /dev/zero | tr "\\0" x'),
    ),
  ).toEqual(
    [
      /\[Lines 1-100 of 200\. Go on with offset 101\.\]$/,
      /o…\n<\/output>/,
      /\[1 more\. Narrow the pattern\.\]$/,
      /\[1\d\d more\. Go on with offset 9\d\.\]$/,
      /\[The search stopped early\. Narrow it\.\]$/,
      /69,970,000 characters left out\. The first 64 MB are in/,
    ].map((text) => expect.stringMatching(text)),
  );
});

test.each([
  ['a command', [bash(`echo ${'x'.repeat(120_000)}`)], 'over 120 kB'],
  ['background commands', many(21, () => bash('sleep 600', { run_in_background: true })), '20 commands are running'],
  ['schedules', many(51, () => call('CronCreate', { cron: '0 0 * * *', prompt: 'Hi' })), '50 schedules'],
  ['tasks', many(201, () => call('TaskCreate', { subject: 'A', description: 'B' })), '200 tasks at most'],
  ['a preview', [call('Artifact', { file_path: 'big.md' })], 'a million characters'],
])('one step past the limit on %s is refused', async (_, calls, refusal) => {
  const files = { 'big.md': 'x'.repeat(1_000_001) };
  const { send, fake } = await startTools(files, { script: [calls], fakeOptions: { otherwise: 'Done.' } });
  send();
  await eventually(() => expect(fake.requests.length).toBeGreaterThan(1));
  const refused = calls.map(fake.resultOf).filter(({ isError }) => isError);
  expect(refused).toMatchObject([{ text: expect.stringContaining(refusal) }]);
});

test('an MCP server with too many pages, too long a schema or too large a message is told apart', async () => {
  const file = path.join(import.meta.dirname, 'mcp/excessive-server.js');
  const servers = ['pages', 'schema', 'message'].map((name) => [name, { command: 'node', args: [file, name] }]);
  const { run, status, server } = await withServers(Object.fromEntries(servers));
  await eventually(() => expect(JSON.stringify(server('pages'))).toContain('more than 100 pages'));
  await eventually(() => expect(JSON.stringify(status().mcp)).toContain('longer than 200,000 characters'));
  expect((await run(call('mcp__message__tool0', {}))).text).toContain('more than 64 MB');
});

test('a message is refused, and mentions stop, at their limits', async () => {
  const page = `${'m'.repeat(999)}\n`.repeat(95);
  const { send, idle, fake, items } = await startTools(
    { ...crowd(301), ...filesOf(6, (n) => [`m${n}.txt`, page]) },
    { fakeOptions: { otherwise: 'Done.' } },
  );
  expect(() => send('x'.repeat(2_000_001))).toThrow('at most 2 million characters');
  send(`@crowd/ ${many(6, (n) => `@m${n}.txt`).join(' ')}`);
  await idle();
  expect(fake.newest()).toContain('[1 more. Use Glob.]');
  expect(JSON.stringify(items())).toContain('over 400,000 characters');
});

test('an attached text is cut once, between characters, before it is held or logged', async () => {
  const { agent, send, idle, fake } = await startTools({}, { fakeOptions: { otherwise: 'Done.' } });
  const tray = new Tray(agent.paths);
  const text = `x${'😀'.repeat(500_000)}`;
  tray.pin({ kind: 'text', label: 'log', text });
  const { attachments } = tray.contents();
  expect(attachments).toMatchObject([{ text: bounded(text) }]);
  send('Look', attachments);
  await idle();
  expect(fake.newest()).toContain('[900,001 more characters left out; the limit is 100,000]');
});

test('instructions that go too deep, or are too long or too many, are named', async () => {
  const { news, notices } = await startTools({
    'CLAUDE.md': '@1.md @long.md @longer.md @short.md',
    ...filesOf(5, (n) => [`${n + 1}.md`, `Depth ${n + 1} @${n + 2}.md`]),
    'long.md': 'long '.repeat(120_000),
    'longer.md': 'LONGER '.repeat(90_000),
    'short.md': 'Short one',
    ...filesOf(2000, (n) => [`.claude/rules/${n}.txt`, '']),
  });
  const sent = await news();
  expect(sent.match(/Depth \d|LONGER|Short one/g)).toEqual(['Depth 1', 'Depth 2', 'Depth 3', 'Depth 4', 'Short one']);
  expect(notices().join('\n')).toMatch(
    /import of 5\.md in 4\.md is not followed\. Imports go 4 deep[^]*longer\.md is left out.*1,000,000 characters[^]*more than 2000 entries/,
  );
});

test("a hook's long text goes to a file", async () => {
  const hooks = [{ type: 'command', command: 'head -c 10001 /dev/zero | tr "\\0" h' }];
  const { news } = await startTools({}, { settings: { hooks: { UserPromptSubmit: [{ hooks }] } } });
  const [, file] = /h{10000}\n\[The whole text is in (.+)\]/.exec(await news());
  expect(fs.statSync(file).size).toBe(10_001);
});

test("a subagent's report is cut, and a worktree of too many changes stays for git", async () => {
  const calls = [delegate('talk'), delegate('make', { isolation: 'worktree' })];
  const { send, idle, result } = await startTeam(
    { main: [calls], talk: ['r'.repeat(60_001)], make: [bash('seq 501 | xargs touch')] },
    { commit: true, settings: { permissions: { allow: ['Bash', 'Agent'] } } },
  );
  send();
  await idle();
  expect(result(calls[0])).toMatch(/(?<!r)r{60000}…/);
  expect(result(calls[1])).toMatch(/The worktree stays at .*Over 500 files changed/);
});

test('what a command writes beyond 5,000 files is named, and the agent undoes at most 200', async () => {
  const { run, preview } = await startRewind();
  await run(bash('seq 5001 | xargs touch'));
  expect(await preview()).toMatchObject({ fileCount: 5000, gaps: [expect.stringContaining('too many')] });
  expect(await run(call('UndoFileChanges', {}))).toEqual([expect.stringContaining('5,000 files, too many to review')]);
});

test('a folder of more than 300,000 files is not copied, its command runs, and that is said', async () => {
  const { run, preview, at, write, exists } = await startRewind();
  // Hard links are the cheapest files to make.
  for (let folder = 0; folder < 300; folder++) {
    write(`${folder}/first`, '');
    for (let name = 0; name < 1000; name++) fs.linkSync(at(`${folder}/first`), at(`${folder}/${name}`));
  }
  await run(bash('touch made'));
  expect(exists('made')).toBe(true);
  expect(await preview()).toMatchObject({ files: [], gaps: [expect.stringContaining('more than 300,000 files')] });
}, 180_000);

test('an image or a PDF that is too heavy is refused', async () => {
  const blocks = await admitImage(Buffer.alloc(50 * 2 ** 20 + 1), 'a.png');
  expect(blocks).toMatchObject([{ text: expect.stringContaining('larger than 50 MB') }]);
  const { last } = await startTools({ 'a.pdf': Buffer.concat([await pdf(1), Buffer.alloc(10 * 2 ** 20, '\n')]) });
  expect(await last(read('a.pdf'))).toContain('take more than 10 MB');
});

test('no rule allows a command of over 10,000 characters', async () => {
  const settings = { permissions: { allow: ['Bash(echo *)'] } };
  const { send, prompt } = await startTools({}, { settings, script: [bash(`echo ${'x'.repeat(10_000)}`)] });
  send();
  expect((await prompt()).reason).toContain('over 10,000 characters');
});
