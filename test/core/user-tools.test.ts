import { describe, expect, test } from 'vitest';
import { call } from '../fake/server';
import { startAgent } from '../support/agent';

const todos = (...pairs) => call('TodoWrite', { todos: pairs.map(([content, status]) => ({ content, status })) });

describe('the task list', () => {
  test('both sets of tools work on one list, which survives a reopen', async () => {
    const [listing, getting, wrong] = [
      call('TaskList', {}),
      call('TaskGet', { taskId: '3' }),
      call('TaskUpdate', { taskId: '9' }),
    ];
    const { turn, fake, conversation, open } = await startAgent();
    await turn(
      todos(['Read', 'in_progress'], ['Scrap', 'pending']),
      call('TaskCreate', { subject: 'Test', description: 'All of it' }),
      call('TaskUpdate', { taskId: '1', status: 'completed', addBlocks: ['3'] }),
      call('TaskUpdate', { taskId: '3', addBlockedBy: ['2'], owner: 'me' }),
      call('TaskUpdate', { taskId: '2', status: 'deleted' }),
      [listing, getting, wrong],
      todos(['Test', 'in_progress'], ['Ship', 'pending']),
    );
    expect(fake.resultOf(listing).text).toBe('#1 [completed] Read\n#3 [pending] Test (me), after #1');
    expect(fake.resultOf(getting).text).toContain('All of it');
    expect(fake.resultOf(wrong)).toMatchObject({ isError: true, text: expect.stringContaining('no task #9') });
    await conversation.close();
    expect((await open(conversation.id)).status().tasks).toMatchObject([
      { id: '3', subject: 'Test', status: 'in_progress', description: 'All of it', blockedBy: [] },
      { subject: 'Ship' },
    ]);
  });

  test('the model is reminded of open tasks every ten quiet steps, and after compaction', async () => {
    const { turn, fake, handle, idle } = await startAgent();
    await turn(
      todos(['Fix the parser', 'in_progress']),
      ...Array.from({ length: 21 }, (_, n) => call('Glob', { pattern: `${n}` })),
    );
    const reminded = fake.requests.flatMap((_, index) => (fake.newest(index).includes('Your task list') ? index : []));
    expect(reminded).toEqual([11, 21]);
    fake.script('A summary.');
    await handle({ type: 'compact' }).then(idle);
    await turn();
    expect(fake.whole()).toContain('#1 [in_progress] Fix the parser');
  });
});

describe('AskUserQuestion', () => {
  const asking = () =>
    call('AskUserQuestion', { questions: [{ question: 'Which?', options: [{ label: 'A' }, { label: 'B' }] }] });

  test('a new message takes the place of an answer', async () => {
    const asked = asking();
    const { send, prompt, idle, fake, status } = await startAgent({ script: [asked, 'Done.'] });
    send();
    await prompt();
    send('Neither.');
    await idle();
    expect([fake.resultOf(asked).text, status().prompts]).toEqual([expect.stringContaining('did not answer'), []]);
    expect(fake.newest()).toMatch(/Neither\.$/);
  });

  test.each([{ host: { interactive: false } }, { mode: 'dontAsk' }])('with %j it does not wait', async (options) => {
    const asked = asking();
    const { turn, fake } = await startAgent(options);
    await turn(asked);
    expect(fake.resultOf(asked)).toMatchObject({ isError: true, text: expect.stringContaining('Nobody can be asked') });
  });
});

test('files are shown only if they exist, and through the permission decision', async () => {
  const calls = [
    call('SendUserFile', { files: ['missing.txt'] }),
    call('Artifact', { file_path: 'a.txt' }),
    call('Artifact', { file_path: 'hidden.md' }),
  ];
  const { turn, fake, items } = await startAgent({
    files: { 'a.txt': '', 'hidden.md': 'x' },
    settings: { permissions: { deny: ['Read(hidden.md)'] } },
  });
  await turn(calls);
  expect(calls.map((made) => fake.resultOf(made).isError)).toEqual([true, true, true]);
  expect(items('tool').filter((item) => item.card)).toEqual([]);
});

test('an ended conversation takes no more messages, until it is rewound', async () => {
  const { turn, send, fake, conversation, items, idle } = await startAgent();
  await turn(call('EndConversation', {}));
  expect(fake.requests).toHaveLength(1);
  expect(() => send()).toThrow(/ended this conversation/);
  await conversation.checkpoints.rewind(items('user')[0].id, 'conversation');
  send();
  await idle();
  expect(items().at(-1).text).toBe('Done.');
});

test('/review asks for findings', async () => {
  const { send, idle, fake } = await startAgent({ script: ['None.'] });
  send('/review src');
  await idle();
  expect(fake.newest()).toMatch(/ReportFindings.*\/review src$/s);
});
