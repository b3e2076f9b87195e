// The real core, on real files, talking through the real SDK to the strict fake.
import { rgPath } from '@vscode/ripgrep';
import { expect, onTestFinished, vi } from 'vitest';
import { Agent } from '../../src/compose';
import { commandSchema } from '../../src/protocol/commands';
import { NO_EDITOR } from '../../src/workspace/editor';
import { startFake } from '../fake/server';
import { makeScratch } from './scratch';

export const eventually = (check) => vi.waitFor(check, { timeout: 10_000, interval: 5 });

/** A scratch project and a fake. When the test ends, the fake must have rejected nothing. */
export async function startProject({
  files = {},
  homeFiles = {},
  script = [],
  fakeOptions = {},
  settings = undefined,
} = {}) {
  const fake = await startFake(script, fakeOptions);
  const scratch = makeScratch({
    files,
    homeFiles: { ...(settings && { '.claude/settings.json': settings }), ...homeFiles },
    url: fake.url,
  });
  onTestFinished(async () => {
    await fake.close();
    scratch.remove();
    expect(fake.rejections).toEqual([]);
  });
  return { ...scratch, fake };
}

/** `host` overrides parts of the host; `mode`, `model` and `effort` are the conversation's; the rest is `startProject`'s. */
export async function startAgent({
  host = {},
  env = {},
  mode = undefined,
  model = undefined,
  effort = undefined,
  ...options
} = {}) {
  const project = await startProject(options);
  const hostEnv = { ...project.env, ...env };
  const makeAgent = () =>
    new Agent({
      roots: [project.root],
      env: hostEnv,
      preferredEnvironment: 'login',
      interactive: true,
      trusted: () => true,
      editor: NO_EDITOR,
      howToConnect: 'Set a key.',
      ripgrep: async () => rgPath,
      saveBeforeCommands: () => true,
      contextWaitMs: 10_000,
      managedFolder: project.at('../managed'),
      ...(typeof host === 'function' ? host(project) : host),
    });
  /** Opens a conversation as another window would. */
  const open = async (id?) => {
    const agent = makeAgent();
    return { agent, ...drive(await agent.open(id, { mode, model, effort }), project) };
  };
  return { ...project, open, ...(await open()) };
}

function drive(conversation, { at, fake }) {
  onTestFinished(() => conversation.close());
  const handle = (command) => conversation.handle(commandSchema.parse(command));
  const changes = (stage = 'pending') =>
    [...conversation.view.changes.values()].filter((change) => change.stage === stage);
  const items = (kind?) => [...conversation.view.items.values()].filter((item) => !kind || item.kind === kind);
  const send = (text = 'Go.', attachments = []) => conversation.send({ text, attachments, chips: [] });
  const prompt = () => eventually(() => conversation.view.status.prompts[0] ?? expect.fail('no prompt is waiting'));
  return {
    conversation,
    handle,
    changes,
    items,
    send,
    prompt,
    status: () => conversation.view.status,
    idle: () => conversation.whenIdle(),
    notices: () => items('notice').map((item) => item.text),
    /** Runs a whole turn in which the model replies with these steps, and then with "Done.". */
    async turn(...steps) {
      fake.script(...steps, 'Done.');
      send();
      await conversation.whenIdle();
    },
    async answer(choice, more = {}) {
      await handle({ type: 'answer', id: (await prompt()).id, choice, files: changes(), ...more });
    },
    /** Decides on one file, or on all. */
    decide(verdict, name?, { stage = 'pending', ...more } = {}) {
      const files = changes(stage).filter((change) => !name || change.path === at(name));
      return handle({ type: 'decide', stage, verdict, files, all: !name, ...more });
    },
  };
}
