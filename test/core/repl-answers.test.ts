// The terminal chat's rarer questions, and the keys and signs of its input.
import { expect, test, vi } from 'vitest';
import { call } from '../fake/server';
import { eventually, startAgent, startProject } from '../support/agent';
import { startTerminal } from '../support/terminal';
import { bash, edit, read, write } from '../support/tools';
import { isAlive, small } from './mcp/support';

vi.setConfig({ testTimeout: 90_000 });

const ELSEWHERE = 'open in another window or terminal.';

/** Sends a message, and waits for the end of the turn that has this reply. */
async function ask(terminal, words, reply) {
  terminal.send(words);
  await terminal.shows(reply);
  await terminal.hides('Esc to stop');
}

test('takes a conversation over, and steps back when it is taken again', async () => {
  const project = await startAgent({ script: ['First.', 'Second.'] });
  project.send('One');
  await project.idle();
  const terminal = await startTerminal(project, ['--resume', project.conversation.id]);
  await terminal.choose(ELSEWHERE, 'Take over');
  await terminal.hides(ELSEWHERE);
  await ask(terminal, 'Two', 'Second.');
  await eventually(() => expect(project.status().readOnly).toBe(true));
  await project.handle({ type: 'takeOver' });
  expect(project.items('user').map(({ text }) => text)).toEqual(['One', 'Two']);
  await terminal.shows(/Second\..*Take over/s);
  expect(terminal.text().match(/First\./g)).toHaveLength(1);
});

test('taking over keeps the mode and the model that the command line asked for', async () => {
  const project = await startAgent({ mode: 'acceptEdits', script: ['First.'] });
  project.send('One');
  await project.idle();
  const flags = ['--permission-mode', 'plan', '--model', 'haiku'];
  const terminal = await startTerminal(project, ['--resume', project.conversation.id, ...flags]);
  await terminal.choose(ELSEWHERE, 'Take over');
  await terminal.shows(/Plan · .*Haiku/);
});

test('a stale hunk is redone or dropped, and an applied one only dropped', async () => {
  const text = (first, last) => `${first}\n${'between\n'.repeat(8)}${last}\n`;
  const project = await startProject({
    files: { 'a.txt': text('one', 'two') },
    script: [[read('a.txt'), edit('a.txt', 'one', 'ONE'), edit('a.txt', 'two', 'TWO')], 'Edited.', 'Redone.'],
  });
  const terminal = await startTerminal(project);
  await ask(terminal, 'Shout', 'Not applied yet');
  project.write('a.txt', text('mine', 'also mine'));
  // No editor tells of the change, so it comes to light with the first decision.
  await terminal.choose('Not applied yet', 'Accept all');
  await terminal.shows(/Look at it again.*Stale: .*- mine.*\+ ONE/s);
  await terminal.choose('Not applied yet', 'Decide by hunk');
  await terminal.choose('hunk 1 of 2', 'Drop');
  await terminal.hides('hunk 1 of 2');
  await terminal.choose('\na.txt\n', 'Redo');
  await terminal.shows('Redone.');
  await terminal.hides('Esc to stop');
  expect(project.fake.newest()).toContain('Redo the change to a.txt');
  expect(project.read('a.txt')).toBe(text('mine', 'also mine'));

  terminal.press('BTab');
  project.fake.script(write('b.txt', 'theirs\n'), 'Written.');
  await ask(terminal, 'Write', 'Written.');
  project.write('b.txt', 'yours\n');
  terminal.send('/diff');
  await terminal.shows(/Stale: [^\n]*\n.*- yours/);
  await terminal.choose('Applied: 1 file', 'Decide by hunk');
  await terminal.shows(/\nb\.txt\n. Drop\n {2}Skip\n/);
});

test('an answer lasts for the conversation, or for good', async () => {
  const project = await startProject({ script: [bash('touch 1'), bash('touch 2'), bash('mkdir 3'), 'Made.'] });
  const first = await startTerminal(project, ['Go']);
  await first.shows('A lasting answer allows: Bash(touch *)');
  await first.choose('Run this command?', 'Allow in this conversation');
  await first.shows('A lasting answer allows: Bash(mkdir *)');
  await first.choose('Run this command?', 'Allow always');
  await first.shows('Made.');
  expect(['1', '2', '3'].map(project.exists)).toEqual([true, true, true]);
  expect(JSON.parse(project.read('.claude/settings.local.json')).permissions.allow).toEqual(['Bash(mkdir *)']);

  project.fake.script(bash('mkdir 4'), bash('touch 5'));
  await (await startTerminal(project, ['Again'])).shows(/\$ touch 5.*Run this command\?/s);
  expect(['4', '5'].map(project.exists)).toEqual([true, false]);
});

test("a folder's rules and server wait for trust, and then /mcp manages the server", async () => {
  const project = await startProject({
    files: { '.claude/settings.json': { permissions: { allow: ['Bash(touch *)'] } }, '.mcp.json': { tiny: small() } },
    script: [bash('touch early'), 'Denied.', bash('touch late'), 'Touched.'],
  });
  const terminal = await startTerminal(project);
  await terminal.shows(/Bash\(touch \*\).*Trust these settings/s);
  terminal.send('Go');
  await terminal.choose('Run this command?', 'Deny');
  await terminal.choose('Trust these settings', 'Trust');
  await terminal.hides('Trust these settings');
  await ask(terminal, 'Again', 'Touched.');
  expect(['early', 'late'].map(project.exists)).toEqual([false, true]);

  for (const [action, outcome] of [
    ['Disable', /tiny is disabled\.\s+─/],
    ['Enable', /tiny is connected\.\s+─/],
    ['Reconnect', /(tiny is connected\..*){2}/s],
  ]) {
    terminal.send('/mcp');
    await terminal.choose('MCP servers\n', `${action} tiny`);
    await terminal.shows(outcome);
  }
});

test('@ completes and attaches a file, and the output of a !command goes with the next message', async () => {
  const project = await startProject({ files: { 'docs/the notes.txt': 'IN_THE_FILE\n' }, script: ['Seen.'] });
  const terminal = await startTerminal(project);
  terminal.send('!echo $((6 * 7))x');
  await terminal.shows(/42x.*Attached: /s);
  expect(project.fake.requests).toEqual([]);
  terminal.type('Look at @note');
  await terminal.shows(/› the notes\.txt|› docs\/the notes\.txt/);
  terminal.press('Tab');
  await terminal.shows(/Look at @.*docs\/the.* notes\.txt/);
  terminal.press('Enter');
  await terminal.shows('Seen.');
  expect(project.fake.whole()).toMatch(/42x/);
  expect(project.fake.whole()).toContain('IN_THE_FILE');
  await terminal.hides('Attached: ');
});

test('Ctrl+C clears the input, ends a !command, stops a turn and its prompt, and then leaves', async () => {
  const project = await startProject({ script: [call('Bash', { command: 'touch ran' })] });
  const terminal = await startTerminal(project);
  terminal.type('never mind');
  await terminal.shows('never mind');
  terminal.press('C-c');
  await terminal.hides('never mind');

  terminal.send('!echo $$ > pid; sleep 600');
  const pid = await eventually(() => /\d+(?=\n)/.exec(project.read('pid'))[0]);
  await terminal.shows('running (/jobs)');
  terminal.press('C-c');
  await eventually(() => expect(isAlive(pid)).toBe(false));

  terminal.send('Go');
  await terminal.shows('Run this command?');
  terminal.press('C-c');
  await terminal.shows('Stopped.');
  await terminal.hides('Run this command?');
  expect(project.exists('ran')).toBe(false);
  terminal.press('C-c', 'C-c');
  await terminal.shows('Exit code 0');
});
