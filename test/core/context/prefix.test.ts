import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { call, think } from '../../fake/server';
import { startAgent } from '../../support/agent';
import { extraTool } from '../../support/extra-tool';

const upgrade = vi.hoisted(() => ({ wording: '' }));
vi.mock('../../../src/agent/loop/system-prompt', async (original) => {
  const shipped = await original();
  return {
    ...shipped,
    get SYSTEM_PROMPT() {
      return shipped.SYSTEM_PROMPT + upgrade.wording;
    },
  };
});

/** Stricter than the service: the order of keys counts too. */
function expectEachToExtendTheLast(requests) {
  const opened = (list) => JSON.stringify(list).slice(0, -1);
  for (const [index, { sent }] of requests.slice(1).entries()) {
    const [before, after] = [requests[index].sent, sent].map((text) => JSON.parse(text));
    expect(JSON.stringify(after.system)).toBe(JSON.stringify(before.system));
    for (const part of ['tools', 'messages'])
      expect(opened(after[part]).slice(0, opened(before[part]).length)).toBe(opened(before[part]));
    expect(after.tools.slice(before.tools.length).every((tool) => tool.defer_loading)).toBe(true);
  }
}

test('every request extends the one before it byte for byte, whatever changes', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2030, 0, 1, 23, 50), shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const first = await startAgent({ files: { 'CLAUDE.md': 'Be brief.', 'a.txt': 'a\n' } });
  const { fake, write, open } = first;
  const work = async (redline, ...calls) => {
    await redline.turn([think('Look.'), call('Read', { file_path: 'a.txt' }), ...calls]);
    expect(redline.notices()).toEqual([]);
    return fake.newest(-2);
  };
  await work(first, call('Edit', { file_path: 'a.txt', old_string: 'a', new_string: 'b' }));
  await first.decide('accept');
  await first.handle({ type: 'setMode', mode: 'plan' });
  expect(await work(first)).toMatch(/plan/i);

  write('CLAUDE.md', 'Be thorough.');
  first.commitAll();
  expect(await work(first)).toMatch(/Be thorough[^]*Branch main/);
  first.conversation.toolbox.add([extraTool('mcp__late__tool', 'Came late.')]);
  expect(await work(first, call('ToolSearch', { query: 'late' }))).toContain('mcp__late__tool');
  vi.setSystemTime(new Date(2030, 0, 2, 0, 10));
  expect(await work(first)).toContain('Date: 2030-01-02');

  await first.conversation.close();
  const reopened = await open(first.conversation.id);
  await work(reopened);
  await reopened.conversation.close();

  upgrade.wording = '\nReworded.';
  const reword = ({ conversation }) =>
    conversation.toolbox.add([{ ...extraTool('Glob', 'Reworded.'), deferred: false }]);
  fs.rmSync(first.at('CLAUDE.md'));
  const upgraded = await open(first.conversation.id);
  reword(upgraded);
  expect(await work(upgraded)).toContain('no longer apply');
  expect(fake.requests).toHaveLength(14);
  expectEachToExtendTheLast(fake.requests);

  const fresh = await open();
  reword(fresh);
  await work(fresh);
  expect(fake.requests.at(-1).sent.match(/Reworded/g)).toHaveLength(2);
});
