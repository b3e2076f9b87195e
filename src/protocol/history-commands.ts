import * as z from 'zod';
import { MAX_QUERY_CHARACTERS } from './history';

/** Without one, the conversation on screen. */
const id = z.string().optional();

export const historyCommands = [
  z.object({ type: z.literal('listHistory'), everywhere: z.boolean().optional() }),
  z.object({ type: z.literal('searchHistory'), query: z.string().min(1).max(MAX_QUERY_CHARACTERS) }),
  z.object({ type: z.literal('openConversation'), id: z.string() }),
  z.object({ type: z.literal('renameConversation'), id, title: z.string() }),
  /** With a message, the copy ends just before it, and the message goes into the input. */
  z.object({ type: z.literal('forkConversation'), id, messageId: z.string().optional() }),
  /** Takes a conversation whose folder is gone into this project, and opens it. */
  z.object({ type: z.literal('moveConversation'), id: z.string() }),
  z.object({ type: z.literal('deleteConversation'), id: z.string() }),
  /** Rewinds to a message, to send it again or to edit it. If more than words would go, the preview comes first. */
  z.object({ type: z.literal('redoMessage'), messageId: z.string(), how: z.enum(['retry', 'edit']) }),
] as const;

export const historyHostCommands = [
  z.object({ type: z.literal('openInTab'), id: z.string() }),
  z.object({ type: z.literal('exportMarkdown'), id }),
] as const;

export type HistoryCommand = z.infer<(typeof historyCommands)[number]>;
