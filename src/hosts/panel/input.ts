import { fileURLToPath } from 'node:url';
import type { Conversation } from '../../agent/conversation';
import type { Agent } from '../../compose';
import type { Attachment } from '../../protocol/attachments';
import type { CommandOf, Handlers } from '../../protocol/commands';
import type { PanelEvent } from '../../protocol/events';
import { mentionOf } from '../../protocol/input';
import type { MentionMenu } from './mention-menu';

interface Panel {
  tell(event: PanelEvent): void;
  pin(attachment: Attachment): void;
}

/** What the input asks for while a message is being written. Each part loads on first use. */
export function inputHandlers(
  agent: Agent,
  panel: Panel,
  shown: () => Conversation,
): Handlers<CommandOf<'suggest' | 'attach' | 'mentionUris' | 'makeReport'>> {
  const { paths } = agent;
  let menu: Promise<MentionMenu> | undefined;
  return {
    async suggest({ query }) {
      menu ??= import('./mention-menu').then(({ MentionMenu }) => new MentionMenu(agent.findable));
      const created = [...shown().view.changes.values()].filter(
        ({ stage, kind }) => stage === 'pending' && kind === 'create',
      );
      const files = created.map(({ path }) => path);
      await (await menu).answer(query, files, (suggestions) => panel.tell({ type: 'suggestions', query, suggestions }));
    },
    attach: async (command) => panel.pin(await (await import('./dropped')).attachmentOf(command, shown(), paths)),
    mentionUris({ uris }) {
      // A remote window names its files vscode-remote://authority/path, and this runs where they are.
      const files = uris.map((uri) => fileURLToPath(uri.replace(/^vscode-remote:\/\/[^/]*/, 'file://')));
      panel.tell({ type: 'insertText', text: files.map((file) => `${mentionOf(paths.label(file))} `).join('') });
    },
    makeReport: async ({ name }) => panel.tell({ type: 'report', name, rows: await shown().makeReport(name) }),
  };
}
