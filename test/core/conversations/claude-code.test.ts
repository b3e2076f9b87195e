import fs from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { startAgent } from '../../support/agent';
import { openDesk } from './support';

const line = (type, uuid, parentUuid, content, { id = undefined, ...more } = {}) => ({
  type,
  uuid,
  parentUuid,
  message: { role: type, id, content },
  ...more,
});
const text = (text) => ({ type: 'text', text });
const use = (id, name, input) => ({ type: 'tool_use', id, name, input, caller: { type: 'direct' } });
const result = (id, content, more = {}) => ({ type: 'tool_result', tool_use_id: id, content, ...more });

const RECORDS = [
  { type: 'file-history-snapshot', snapshot: {} },
  line('user', 'm0', null, 'Boilerplate', { isMeta: true }),
  line('user', 'u1', 'm0', [text('<ide_opened_file>x</ide_opened_file>'), text('Why is the kiln cold?')]),
  line('assistant', 'a1', 'u1', [{ type: 'thinking', thinking: 'Foreign thought', signature: 'x' }], { id: 'one' }),
  line('assistant', 'a2', 'a1', [text('Checking \ud83d both.')], { id: 'one' }),
  line('assistant', 'a3', 'a2', [use('call.1', 'mcp__kiln__probe', { zone: 'top' })], { id: 'one' }),
  line('assistant', 'a4', 'a3', [use('call.2', 'Old Tool!', 'no object')], { id: 'one' }),
  line('user', 'r2', 'a4', [result('call.2', '', { is_error: true })]),
  line('user', 'r1', 'a3', [result('call.1', [text('412 degrees'), { type: 'tool_reference', tool_name: 'Gone' }])]),
  line('user', 's1', null, 'Subagent task', { isSidechain: true }),
  '{"type":"user","uuid":"torn',
  'null',
  line('assistant', 'a5', 'r1', [{ type: 'server_tool_use', id: 'srv' }, text('The element failed.')], { id: 'two' }),
  line('user', 'x1', 'a5', 'Abandoned question'),
  line('user', 'u2', 'a5', [{ type: 'image', source: { type: 'base64', data: 'broken' } }, text('Order one')]),
  line('assistant', 'a6', 'u2', [use('call.1b', 'Bash', { command: 'order' })], { id: 'three' }),
  line('assistant', 's2', 's1', 'Subagent reply', { isSidechain: true }),
  { type: 'custom-title', customTitle: 'Kiln repair' },
];
const COMPACTED = [
  ...RECORDS,
  { type: 'system', subtype: 'compact_boundary', uuid: 'b', parentUuid: null, logicalParentUuid: 'a6' },
  line('user', 'c', 'b', 'So far: a part is on order.', { isCompactSummary: true }),
  line('user', 'u3', 'c', 'Has it come?'),
  line('assistant', 'a7', 'u3', 'Not yet.'),
];

function writeTranscript({ home, root }, session, records, { cwd = root, start = '', end = '\n' } = {}) {
  // In another case, as a drive letter can be.
  const folder = path.join(home, '.claude/projects', root.replace(/[^a-z0-9]/gi, '-').toUpperCase());
  fs.mkdirSync(folder, { recursive: true });
  const lines = records.map((record) => (typeof record === 'string' ? record : JSON.stringify({ cwd, ...record })));
  fs.writeFileSync(path.join(folder, `${session}.jsonl`), start + lines.join(end) + end);
  return path.join(folder, `${session}.jsonl`);
}

test.each([{}, { start: '\ufeff', end: '\r\n' }])('a transcript continues as a copy (%j)', async (saving) => {
  const redline = await startAgent({ script: ['Ordered.'] });
  const { agent, fake, root } = redline;
  const file = writeTranscript(redline, 'kiln', RECORDS, saving);
  writeTranscript(redline, 'namesake', RECORDS, { cwd: `${root}/..` });
  writeTranscript(redline, 'empty', RECORDS.slice(0, 2));
  const before = fs.readFileSync(file);
  const listed = await agent.library.list();
  expect(listed).toMatchObject([{ title: 'Kiln repair', fromClaudeCode: true }]);

  const desk = await openDesk(agent);
  await desk.run('searchHistory', { query: 'ELEMENT' });
  await desk.holds({ found: { hits: [{ id: listed[0].id, excerpt: 'The element failed.' }] } });
  await desk.run('openConversation', { id: listed[0].id });
  await desk.run('send', { text: 'Go on' });
  expect(await desk.texts('reply')).toEqual(['Checking \ufffd both.', 'The element failed.', 'Ordered.']);
  const sent = JSON.stringify(fake.requests[0].body.messages);
  expect(sent).toMatch(/kiln cold.*mcp__kiln__probe.*412 degrees.*image left out.*Order one.*Interrupted.*Go on/);
  expect(sent).not.toMatch(/Foreign thought|Subagent|Abandoned|Boilerplate/);
  expect(fs.readFileSync(file)).toEqual(before);

  expect((await agent.library.list()).map((entry) => entry.fromClaudeCode)).toEqual([undefined]);
  writeTranscript(redline, 'kiln', COMPACTED);
  expect(await agent.library.list()).toHaveLength(2);
});

test('what was compacted is shown, and only its summary is sent', async () => {
  const redline = await startAgent();
  writeTranscript(redline, 'kiln', COMPACTED);
  const copy = await redline.open(await redline.agent.library.resolve('kiln'));
  await copy.turn();
  expect(copy.items('user')[0].text).toBe('Why is the kiln cold?');
  expect(redline.fake.whole()).toMatch(/a part is on order.*Has it come.*Not yet/s);
  expect(redline.fake.whole()).not.toContain('kiln cold');
});

test('whichever lines are lost or doubled, the copy is a valid history', { timeout: 120_000 }, async () => {
  const redline = await startAgent();
  const counts = fc.array(fc.constantFrom(0, 1, 1, 2), { minLength: COMPACTED.length, maxLength: COMPACTED.length });
  for (const [run, times] of (await fc.sample(counts, { seed: 5, numRuns: 20 })).entries()) {
    const records = COMPACTED.flatMap((record, index) => Array(times[index]).fill(record)).slice(0, 12 + run);
    writeTranscript(redline, `run${run}`, [...records, line('user', 'end', 'lost', 'Last words')]);
    const copy = await redline.open(await redline.agent.library.resolve(`run${run}`));
    await copy.turn();
    expect(copy.items('reply').at(-1).text).toBe('Done.');
  }
});
