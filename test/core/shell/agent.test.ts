// The same commands, from the model's call to the real shell.
import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { eventually, startAgent } from '../../support/agent';
import { EVERYDAY, RUN_MARKER } from './commands';
import { FILES, furnish, SECRETS } from './project';

const SLOW = { timeout: 240_000 };

/** Has the model call Bash with each command, refuses every prompt, and gives the commands that asked. */
async function start({ variables = () => ({}), ...options }) {
  let furnished;
  const agent = await startAgent({
    files: FILES,
    host(project) {
      furnished = furnish(project);
      return { env: { ...project.env, ...furnished.env, ...variables(project) } };
    },
    ...options,
  });
  async function run(commands) {
    const asked = [];
    let ended = false;
    const turn = agent.turn(commands.map((command) => call('Bash', { command }))).finally(() => (ended = true));
    while (!ended) {
      await eventually(() => expect(ended || agent.status().prompts.length > 0).toBe(true));
      const [prompt] = agent.status().prompts;
      if (!prompt) continue;
      asked.push(prompt.subject);
      await agent.answer('deny', { reason: 'Not this one.' });
    }
    await turn;
    return asked;
  }
  return { ...agent, run, markerRan: () => furnished.markerRan() };
}

test('everyday commands run with no prompt in Manual mode, beside an ignored .env', SLOW, async () => {
  const agent = await start({ mode: 'default' });
  // The directory carries over from one call to the next.
  expect(await agent.run(EVERYDAY.flatMap((command) => [command, `cd ${agent.root}`]))).toEqual([]);
  const calls = agent.items('tool');
  expect(calls.length).toBe(EVERYDAY.length * 2);
  expect(calls.filter(({ state }) => state !== 'done').map(({ subject }) => subject)).toEqual([]);
});

test("the user's variables do not take a command beyond what was judged", async () => {
  const agent = await start({
    mode: 'default',
    homeFiles: { 'src/main.ts': SECRETS.outside, ripgreprc: '--no-ignore\n--hidden\n' },
    variables: ({ home }) => ({ CDPATH: home, RIPGREP_CONFIG_PATH: `${home}/ripgreprc` }),
  });
  expect(await agent.run(['rg TOKEN', 'cd src && cat main.ts'])).toEqual([]);
  expect(agent.items('tool').map(({ text }) => text)).toEqual(['', FILES['src/main.ts'].trim()]);
});

test('a denied program never runs, even where all else is allowed', SLOW, async () => {
  const agent = await start({
    mode: 'bypassPermissions',
    settings: { skipDangerousModePermissionPrompt: true, permissions: { allow: ['Bash'], deny: ['Bash(marker *)'] } },
  });
  await agent.run(RUN_MARKER);
  expect(agent.markerRan()).toBe(false);
  expect(agent.items('tool').length).toBe(RUN_MARKER.length);
  // A script is beyond any rule, which also shows that the marker would have been noticed.
  agent.write('script.sh', 'marker\n');
  await agent.run(['sh script.sh']);
  expect(agent.markerRan()).toBe(true);
});
