import { expect, test, vi } from 'vitest';
import { TERMINAL_COMMANDS } from '../../src/hosts/terminal/repl/help';
import { SLASH_COMMANDS } from '../../src/protocol/slash';
import { call, say } from '../fake/server';
import { eventually, startAgent, startProject } from '../support/agent';
import { runCommand } from '../support/command';
import { startTerminal } from '../support/terminal';
import { serve } from './models/serve';

vi.setConfig({ testTimeout: 90_000 });

const lines = (first, last) => `${first}\n${'between\n'.repeat(12)}${last}\n`;
const edit = (from, to) => call('Edit', { file_path: 'a.txt', old_string: from, new_string: to });
const touch = () => call('Bash', { command: `node -e "fs.writeFileSync('ran', '')"` });

test('reviews by hunk, approves a command, and goes on in another terminal and in the panel', async () => {
  const run = call('Bash', { command: `node -p "fs.readFileSync('a.txt', 'utf8').replace(/between|\\s/g, '')"` });
  const project = await startAgent({
    files: { 'a.txt': lines('one', 'two') },
    script: [call('Read', { file_path: 'a.txt' }), [edit('one', 'ONE'), edit('two', 'TWO')], 'Both **edited**.'],
  });
  const { fake, read } = project;
  const first = await startTerminal(project);
  first.send('Shout');
  await first.shows(/✓ Read a\.txt.*Both edited\..*- one.*\+ ONE.*- two.*\+ TWO/s);
  expect(first.text('-e')).toContain('\x1b[32m+ ONE');
  expect(read('a.txt')).toBe(lines('one', 'two'));
  await first.choose('Not applied yet: 1 file', 'Decide by hunk');
  await first.choose('hunk 1 of 2', 'Reject hunk');
  await first.hides('hunk 1 of 2');
  await first.choose('\na.txt\n', 'Accept file');
  await eventually(() => expect(read('a.txt')).toBe(lines('one', 'TWO')));

  fake.script(run, 'It ran.');
  first.send('Run it');
  await first.choose('Run this command?', 'Allow');
  await first.shows(/oneTWO.*It ran\./s);
  expect(fake.resultOf(run).text).toBe('oneTWO');
  expect(fake.whole()).toContain('rejected');
  await first.hides('Esc to stop');
  first.send('/exit');
  await first.shows('Exit code 0');
  const [, id] = /redline --resume (\S+)/.exec(first.text());

  fake.script('Still here.');
  const second = await startTerminal(project, ['--continue']);
  await second.shows(/❯ Shout.*It ran\./s);
  second.send('And?');
  await second.shows('Still here.');
  await second.hides('Esc to stop');
  second.press('C-d');
  await second.shows('Exit code 0');

  const panel = await project.open(id);
  expect(panel.status().readOnly).toBeFalsy();
  expect(panel.items('user').map(({ text }) => text)).toEqual(['Shout', 'Run it', 'And?']);
  await panel.turn();
  await panel.conversation.close();
  await (await startTerminal(project, ['--resume', id])).shows(/Still here\..*❯ Go\..*Done\./s);
});

test('a paste waits for Enter, Esc stops the turn, Up recalls, and Shift+Tab changes the mode', async () => {
  const project = await startProject({ script: [() => new Promise(() => {})] });
  const { fake } = project;
  const terminal = await startTerminal(project);
  terminal.paste('first\nsecond 日本\n');
  terminal.type('third');
  await terminal.shows(/first\n +second 日本\n +third/);
  expect(fake.requests).toEqual([]);
  terminal.press('Enter');
  await eventually(() => expect(fake.newest()).toContain('first\nsecond 日本\nthird'));
  await terminal.shows('Esc to stop');
  terminal.press('Escape');
  await fake.requests[0].closed;
  await terminal.shows('/continue picks it up');
  fake.script('Picked up.');
  terminal.send('/continue');
  await terminal.shows('Picked up.');

  terminal.press('BTab');
  await terminal.shows('Accept edits · ');
  terminal.press('BTab');
  await terminal.shows('Plan · ');
  terminal.press('Up');
  await terminal.shows('❯ /continue\n─');
  terminal.press('Up');
  await terminal.shows(/─\n.*first\n +second 日本\n +third\n─/);
});

test('typing ahead approves nothing: it steers, or becomes the reason for a denial', async () => {
  const command = touch();
  const project = await startProject({ script: [touch(), command, 'Left alone.'] });
  const terminal = await startTerminal(project, ['Go']);
  await terminal.shows('↓ to choose');
  terminal.press('Enter', 'y', 'Enter');
  await terminal.shows(/not run.*❯ y.*Run this command\?.*↓ to choose/s);
  terminal.type('1 not now');
  await terminal.shows('1 not now');
  await terminal.choose('Run this command?', 'Deny');
  await terminal.shows('Left alone.');
  expect(project.exists('ran')).toBe(false);
  expect(project.fake.resultOf(command)).toMatchObject({ isError: true, text: expect.stringContaining('1 not now') });
});

test('escape codes from the model are inert, and NO_COLOR leaves no styling', async () => {
  const codes = '\x1b]2;retitled\x07\x1b[2J\x1b[3J\x1b[31m';
  const project = await startProject({
    script: [[say(`**Before** ${codes}after &#27;[31mend`), call('Bash', { command: `node -p 1 # ${codes}` })]],
  });
  const terminal = await startTerminal(project, ['Go'], { NO_COLOR: '1' });
  await terminal.shows(/\/help lists.*Before after.*end.*node -p 1 # ‹.*Run this command\?/s);
  expect(terminal.text('-e')).not.toContain('\x1b');
  expect(terminal.tmux('display-message', '-p', '#{pane_title}')).not.toContain('retitled');
});

test('every slash command answers', async () => {
  const project = await startProject({ script: ['Hello.'], fakeOptions: { otherwise: 'In short.' } });
  const terminal = await startTerminal(project, ['Hi']);
  await terminal.shows('Hello.');
  await terminal.hides('Esc to stop');
  const answers = {
    '/help': 'Shift+Tab',
    '/context': 'Context: ',
    '/cost': 'Cost: $',
    '/memory': 'has no CLAUDE.md',
    '/mcp': 'No MCP server',
    '/diff': 'no changes to review',
    '/export': 'Saved as redline-',
    '/jobs': 'Stop a command, schedule or agent: there is none.',
    '/permissions': 'Change the mode, or allow',
    '/model': 'Model (now',
    '/rewind': 'Go back to just before',
    '/model haiku': /Manual · .*Haiku/,
    [`/add-dir ${project.home}`]: 'counts as workspace',
    '/rename Greeting': 'Renamed to Greeting',
    // With nothing cut short, it has nothing to do.
    '/continue': '',
    '/compact': 'replaced with this summary',
    '/doctor': /✓ .*ripgrep/i,
    '/fork': 'Now in: Fork: Greeting',
    '/clear': '── New conversation',
    '/resume': /Open an earlier conversation\n.*Greeting/,
    '/plan': 'Plan · ',
    '/exit': 'Exit code 0',
  };
  expect(new Set(Object.keys(answers).map((typed) => typed.split(' ')[0]))).toEqual(
    new Set([...SLASH_COMMANDS, ...TERMINAL_COMMANDS].map(({ name }) => `/${name}`)),
  );
  for (const [typed, answer] of Object.entries(answers)) {
    terminal.type(typed);
    await terminal.shows(`❯ ${typed}\n─`);
    terminal.press('Enter');
    await terminal.hides(`❯ ${typed}\n─`);
    await terminal.shows(answer);
    await terminal.hides('Esc to stop');
    if (!['/jobs', '/permissions', '/model', '/rewind', '/resume'].includes(typed)) continue;
    terminal.press('Escape');
    await terminal.hides(answer);
  }
  expect(project.read(/redline-[\d-]+\.md/.exec(terminal.text())[0])).toContain('Hello.');
});

test('without a terminal, the chat points to -p', async () => {
  expect(await runCommand(await startProject(), [])).toMatchObject({ code: 2, stderr: expect.stringContaining('-p') });
});

test('answers a question and approves a plan in a narrowed window', async () => {
  const options = ['Red', 'Blue'].map((label) => ({ label, description: `Paint it ${label}` }));
  const ask = call('AskUserQuestion', {
    questions: [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }],
  });
  const project = await startProject({ script: [ask, call('ExitPlanMode', { plan: '1. Buy paint' }), 'Painting.'] });
  const terminal = await startTerminal(project, ['--permission-mode', 'plan', 'Paint']);
  await terminal.choose('Which colour?', 'Blue');
  await terminal.shows('Buy paint');
  terminal.tmux('resize-window', '-x', '50');
  await terminal.choose('Go ahead with this plan?', 'Yes, accept edits');
  await terminal.shows(/Painting\..*Accept edits · /s);
  expect(project.fake.resultOf(ask).text).toContain('Blue');
});

test("/model lists the provider's own models", async () => {
  const server = await serve({ pages: { '/v1/models': { data: [{ id: 'coder' }, { id: 'small' }] } } });
  const env = { REDLINE_PROVIDER: 'ollama', REDLINE_BASE_URL: server.url };
  const terminal = await startTerminal(await startProject(), [], env);
  await terminal.shows('Manual · coder');
  terminal.send('/model');
  await terminal.shows('Model (now coder)');
  expect(terminal.text()).not.toContain('Opus');
  await terminal.choose('Model (now coder)', 'small');
  await terminal.shows('Manual · small');
});
