import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { call, FAKE_KEY } from '../../fake/server';
import { eventually, startAgent, startProject } from '../../support/agent';
import { runCommand } from '../../support/command';
import { startTerminal } from '../../support/terminal';
import { startServer } from '../../support/wire';

test('typing opens a connection without the key, and the message goes over it', async () => {
  const project = await startProject({ script: ['Hello.'] });
  const { fake } = project;
  const terminal = await startTerminal(project);
  expect(fake.greetings).toEqual([]);
  terminal.type('Go');
  await eventually(() => expect(fake.greetings).toHaveLength(1));
  await terminal.shows('Go');
  terminal.press('Enter');
  await terminal.shows('Hello.');
  expect(JSON.stringify(fake.greetings)).not.toContain(FAKE_KEY);
  expect(fake.greetings.map(({ port }) => port)).toContain(fake.requests[0].port);
});

test('many keys open one connection, and typing with no key set is no error', async () => {
  const keyless = await startAgent({ env: { ANTHROPIC_API_KEY: '' } });
  await keyless.handle({ type: 'typing' });
  const { handle, fake, turn } = await startAgent();
  await Promise.all([1, 2, 3].map(() => handle({ type: 'typing' })));
  await eventually(() => expect(fake.greetings).not.toEqual([]));
  await turn();
  expect([fake.greetings.length, keyless.fake.greetings, keyless.notices()]).toEqual([1, [], []]);
});

test('the key does not follow a redirect', async () => {
  const project = await startProject({ script: ['Hello.'] });
  const location = `${project.fake.url}/v1/messages`;
  const gateway = await startServer({ replies: [(response) => response.writeHead(307, { location }).end()] });
  onTestFinished(gateway.close);
  const { stderr, code } = await runCommand(project, ['-p', 'Go'], { env: { ANTHROPIC_BASE_URL: gateway.url } });
  expect(stderr).toContain(`${gateway.url} redirects elsewhere`);
  expect([code, gateway.posts().length, project.fake.requests]).toEqual([1, 1, []]);
});

test.each(['the user types', 'the model writes its first command'])(
  'the login shell starts while %s',
  async (moment) => {
    const { fake, send, handle, idle, home } = await startAgent({
      homeFiles: { '.profile': ': > ~/started' },
      env: { SHELL: '/bin/sh' },
    });
    fake.script({ content: [call('Bash', { command: 'true' })], fault: 'stall' });
    if (moment === 'the user types') await handle({ type: 'typing' });
    else send();
    await eventually(() => expect(fs.readdirSync(home)).toContain('started'));
    await handle({ type: 'stop' });
    await idle();
  },
);
