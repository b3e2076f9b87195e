import fs from 'node:fs';
import { imageMeta } from 'image-meta';
import { expect, test } from 'vitest';
import { attachmentOf } from '../../src/hosts/panel/dropped';
import { call } from '../fake/server';
import { eventually, startAgent } from '../support/agent';
import { png } from './media/samples';

const fakeOptions = { otherwise: 'Done.' };
const drop = ({ conversation, agent }, name, bytes) =>
  attachmentOf({ type: 'attach', name, base64: Buffer.from(bytes).toString('base64') }, conversation, agent.paths);
const imagesIn = ({ body }) => body.messages.flatMap(({ content }) => content).filter(({ type }) => type === 'image');

test('a pasted image is scaled, logged once though it was queued, and sent again after a reload', async () => {
  const redline = await startAgent({ fakeOptions });
  const { conversation, fake, agent } = redline;
  const image = await drop(redline, 'wide.png', png(2400, 300));
  expect(imageMeta(Buffer.from(image.data, 'base64'))).toMatchObject({ width: 2000, height: 250 });
  redline.send();
  conversation.send({ text: 'Look', attachments: [image], chips: [] }, true);
  await redline.idle();
  await conversation.close();
  expect(fs.readFileSync(agent.store.log(conversation.id).file, 'utf8').split(image.data)).toHaveLength(2);
  await (await redline.open(conversation.id)).turn();
  expect(imagesIn(fake.requests.at(-1))).toMatchObject([{ source: { data: image.data } }]);
});

test('an image that the service refuses is repaired away', async () => {
  const redline = await startAgent({ fakeOptions, script: [{ status: 413, message: 'Request too large' }] });
  redline.send('Look', [await drop(redline, 'a.png', png(20, 20))]);
  await redline.idle();
  expect(redline.fake.requests.map((request) => imagesIn(request).length)).toEqual([1, 0]);
  expect(redline.items('reply')).toHaveLength(1);
});

test('a dropped text is decoded; a secret, a binary and a damaged image are refused', async () => {
  const redline = await startAgent();
  expect(await drop(redline, 'a.txt', Buffer.from('\ufeffViệt', 'utf16le'))).toMatchObject({ text: 'Việt' });
  await expect(drop(redline, '.env', 'A=1')).rejects.toThrow('secrets');
  await expect(drop(redline, 'a.bin', [1, 0, 0, 200, 0])).rejects.toThrow('neither text');
  await expect(drop(redline, 'cut.png', png(50, 50).subarray(0, 60))).rejects.toThrow('cut.png');
});

test('a command is expanded for the model, and an unknown one is refused', async () => {
  const homeFiles = { '.claude/commands/greet.md': 'Greet $ARGUMENTS warmly.', '.claude/commands/help.md': 'Mine.' };
  const { send, idle, fake, status, items } = await startAgent({ fakeOptions, homeFiles });
  await eventually(() => expect(status().commands).toContainEqual(expect.objectContaining({ name: 'greet' })));
  const names = status().commands.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['greet', 'init']));
  expect(names).not.toContain('help');
  expect(() => send('/gret Ann')).toThrow('There is no command /gret.');
  const expected = {
    '/greet Ann': 'Greet Ann warmly.',
    '/init': 'Write the CLAUDE.md',
    '/etc/hosts is odd': '/etc/hosts',
  };
  for (const [text, sent] of Object.entries(expected)) {
    send(text);
    await idle();
    expect(fake.newest()).toContain(sent);
  }
  expect(items('user').map(({ text }) => text)).toEqual(Object.keys(expected));
});

test('the manual lists its pages, and gives one', async () => {
  const { turn, fake } = await startAgent();
  const calls = [{}, { page: 'review' }, { page: '../x' }].map((input) => call('RedlineManual', input));
  await turn(calls);
  expect(calls.map(fake.resultOf)).toMatchObject([
    { text: expect.stringContaining('chat: ') },
    { text: fs.readFileSync('docs/review.md', 'utf8') },
    { isError: true },
  ]);
});

test('the doctor passes a sound setup, and /memory lists the files in force', async () => {
  const { conversation } = await startAgent({
    fakeOptions,
    files: { 'CLAUDE.md': 'Tabs.' },
    homeFiles: { '.claude/CLAUDE.md': 'Hi.' },
  });
  const titles = ['Credentials', 'Connection', 'Search', 'Shell', 'Settings', 'Instructions'];
  const rows = await conversation.makeReport('doctor');
  expect(rows.map(({ title }) => title)).toEqual(expect.arrayContaining(titles));
  expect(rows.filter(({ level }) => level !== 'pass')).toEqual([]);
  const opens = { action: { command: { type: 'openFile', path: expect.stringMatching(/CLAUDE\.md$/) } } };
  expect(await conversation.makeReport('memory')).toMatchObject([opens, opens]);
});

test('the doctor names each fault and its fix', async () => {
  const { conversation, at } = await startAgent({
    env: { ANTHROPIC_API_KEY: '' },
    files: { '.claude/settings.json': '{\n"a": 1\n"b": 2 }', '.mcp.json': '[]', 'CLAUDE.md': 'a\0\0\0b\0' },
    host: ({ at }) => ({ ripgrep: async () => at('no-rg') }),
  });
  const faults = (await conversation.makeReport('doctor')).filter(({ level }) => level !== 'pass');
  expect(faults).toMatchObject([
    { title: 'Credentials', action: { command: { type: 'connect' } } },
    { title: 'Search', detail: expect.stringContaining('Install ripgrep') },
    { detail: expect.stringContaining('Line 3: comma expected'), action: { command: { line: 3 } } },
    { title: '.mcp.json' },
    { title: 'Instructions', action: { command: { path: at('CLAUDE.md') } } },
  ]);
});
