import type { Conversation } from '../../../agent/conversation';
import type { Agent } from '../../../compose';
import type { Screen } from '../../../protocol/slash';
import { screenText } from '../screens';
import { helpText } from './help';
import type { Desk } from './menu';
import { pickConversation, pickModel, pickPermission, pickRewind, pickServerAction } from './pickers';

/** What the panel would open over the transcript, as text to print, a list to choose from, or both. */
export async function showScreen(
  screen: Screen,
  desk: Desk,
  { agent, conversation, say }: { agent: Agent; conversation: Conversation; say: (text: string) => void },
): Promise<void> {
  const shown = await screenText(screen, conversation);
  if (shown) say(shown.text);
  // The panel's events may be a frame behind.
  desk.view.status = conversation.view.status;
  switch (screen) {
    case 'help':
      return say(helpText(desk.view.status));
    case 'model':
      return pickModel(desk);
    case 'history':
      return pickConversation(desk, await agent.library.list());
    case 'permissions':
      return pickPermission(desk);
    case 'mcp':
      return pickServerAction(desk, async (name) => {
        const server = agent.mcp.all.find((each) => each.name === name);
        await server?.whenSettled(new AbortController().signal);
        if (server && !agent.mcp.status.refusal) say(server.describe());
      });
    case 'rewind':
      return pickRewind(desk, async (messageId) => {
        await desk.send({ type: 'previewRewind', messageId });
        const preview = conversation.view.status.rewindPreview;
        return preview?.messageId === messageId ? preview : null;
      });
  }
}
