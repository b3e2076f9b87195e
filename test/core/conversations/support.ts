import { expect, onTestFinished } from 'vitest';
import { PanelController } from '../../../src/hosts/panel/controller';
import { OpenConversations } from '../../../src/hosts/panel/conversations';
import { call } from '../../fake/server';
import { eventually } from '../../support/agent';

export const edit = (name = 'a.txt', from = 'old', to = 'new') => [
  call('Read', { file_path: name }),
  call('Edit', { file_path: name, old_string: from, new_string: to }),
];

/** A panel's controller, with what it has told its page. */
export async function openDesk(agent, conversations = new OpenConversations(agent)) {
  onTestFinished(() => conversations.closeAll());
  const [state, inserted] = [{}, []];
  const take = (event) => {
    if (event.type === 'panel') Object.assign(state, event.patch);
    if (event.type === 'insertText') inserted.push(event.text);
  };
  const controller = new PanelController({
    agent,
    conversations,
    remembered: {},
    remember: () => {},
    hostHandlers: {},
    post: (events) => events.forEach(take),
  });
  await controller.receive({ type: 'ready' });
  const shown = () => controller.conversation();
  const items = async (kind) => [...(await shown()).view.items.values()].filter((item) => item.kind === kind);
  return {
    controller,
    conversations,
    state,
    inserted,
    shown,
    items,
    texts: async (kind) => (await items(kind)).map(({ text }) => text),
    /** Sends a command, and waits for any turn that it starts. */
    async run(type, fields = {}) {
      await controller.receive({ type, ...fields });
      await (await shown()).whenIdle();
    },
    holds: (expected) => eventually(() => expect(state).toMatchObject(expected)),
  };
}
