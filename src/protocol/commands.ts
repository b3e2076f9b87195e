import * as z from 'zod';
import { MAX_ATTACHED_BYTES, REPORTS } from './input';
import { historyCommands, historyHostCommands } from './history-commands';
import { jobCommands, openInTerminal } from './jobs';
import { mcpCommands } from './mcp-commands';
import { EFFORTS } from './models';
import { MODES } from './modes';
import { permissionCommands, rememberSchema } from './permission-commands';
import { REWIND_SCOPES } from './rewind';
import { SCREENS } from './slash';

function command<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

const stage = z.enum(['pending', 'applied']);
const shownFile = z.object({ path: z.string(), revision: z.string() });
export type ShownFile = z.infer<typeof shownFile>;

/** What a conversation does, in every host. */
const conversationCommands = [
  command('stop', {}),
  command('stopAgent', { name: z.string() }),
  /** Picks up a turn that an error, a stop or a reload cut short. */
  command('continue', {}),
  command('dropQueued', { id: z.string() }),
  command('requeue', { id: z.string(), untilEnd: z.boolean() }),
  command('compact', { focus: z.string().optional() }),
  command('setMode', { mode: z.enum(MODES) }),
  /** It names no mode, since the panel may not have heard yet of the press before. */
  command('cycleMode', {}),
  command('setModel', { model: z.string().min(1), effort: z.enum(EFFORTS).optional() }),
  /** A message is being written, so a request is likely. */
  command('typing', {}),
  command('takeOver', {}),
  /** One answer a question. Without any, the questions are skipped. */
  command('answerQuestions', { id: z.string(), answers: z.array(z.string()).optional() }),
  /** Sends what a notice suggests, and leaves the draft alone. */
  command('sendSuggestion', { text: z.string() }),
  /** Without a message, it takes the preview away. */
  command('previewRewind', { messageId: z.string().optional() }),
  command('answer', {
    id: z.string(),
    choice: z.enum(['allow', 'allowAndKeepApplying', 'deny']),
    /** The pending files as they were on screen; allowing accepts these. */
    files: z.array(shownFile).optional(),
    reason: z.string().optional(),
    remember: rememberSchema.optional(),
  }),
  ...permissionCommands,
  ...mcpCommands,
  ...jobCommands,
  /** For applied changes, `accept` keeps and `reject` undoes. */
  command('decide', {
    stage,
    verdict: z.enum(['accept', 'reject']),
    files: z.array(shownFile),
    /** The index of one hunk of the one file named. */
    hunk: z.number().int().nonnegative().optional(),
    /** From Accept all, which passes over files that need their own click. */
    all: z.boolean().optional(),
    reason: z.string().optional(),
  }),
  command('settleStale', { stage, file: shownFile, index: z.number().int(), action: z.enum(['redo', 'drop']) }),
  command('tryChanges', { files: z.array(shownFile) }),
  command('commentOnLine', { path: z.string(), line: z.number().int(), quote: z.string(), text: z.string() }),
  /** Shows a code block of a reply as a staged change to a file, in place of the lines given. */
  command('proposeCode', { path: z.string(), code: z.string(), startLine: z.number(), endLine: z.number() }),
] as const;

/** What a panel does for the conversation that it shows. */
const panelCommands = [
  command('undoRewind', {}),
  command('ready', {}),
  /** A slash command is carried out instead. During a turn, `untilEnd` keeps the message for the turn's end. */
  command('send', { text: z.string(), untilEnd: z.boolean().optional() }),
  /** Takes a queued message back into the input. */
  command('editQueued', { id: z.string() }),
  /** Goes back to just before a message. If that takes the message away, it returns to the input. */
  command('rewind', { messageId: z.string(), scope: z.enum(REWIND_SCOPES) }),
  /** Enters plan mode, and sends the task if there is one. */
  command('plan', { task: z.string() }),
  command('openScreen', { screen: z.enum(SCREENS) }),
  command('saveDraft', { text: z.string() }),
  /** Asks for the `@` menu. */
  command('suggest', { query: z.string().max(300) }),
  command('attach', { name: z.string(), base64: z.string().max(MAX_ATTACHED_BYTES * 1.4) }),
  command('mentionUris', { uris: z.array(z.string()) }),
  command('makeReport', { name: z.enum(REPORTS) }),
  command('removeChip', { id: z.string() }),
  command('newConversation', {}),
  ...historyCommands,
  command('inspect', {}),
  /** Asks for the text of an item of the last inspection. */
  command('inspectItem', { id: z.string() }),
] as const;

/** What only the program around the panel can do. */
const hostCommands = [
  command('openFile', { path: z.string(), line: z.number().int().optional() }),
  /** Without a path, every file of the stage. With `stale`, the colliding proposal beside today's file. */
  command('openDiff', { stage, path: z.string().optional(), stale: z.boolean().optional() }),
  command('openLink', { url: z.url({ protocol: /^https?$/ }) }),
  command('useCode', { action: z.enum(['copy', 'insert', 'apply']), code: z.string() }),
  command('connect', { chooseProvider: z.boolean().optional() }),
  ...historyHostCommands,
  openInTerminal,
  command('previewHtml', { title: z.string(), html: z.string() }),
  command('focusChanged', { focused: z.boolean() }),
] as const;

export const commandSchema = z.discriminatedUnion('type', [...conversationCommands, ...panelCommands, ...hostCommands]);

export type Command = z.infer<typeof commandSchema>;
export type ConversationCommand = z.infer<(typeof conversationCommands)[number]>;
export type PanelCommand = z.infer<(typeof panelCommands)[number]>;
export type HostCommand = z.infer<(typeof hostCommands)[number]>;
export type CommandOf<Type extends Command['type']> = Extract<Command, { type: Type }>;
export type Handlers<Handled extends Command> = {
  [Type in Handled['type']]: (command: CommandOf<Type>) => unknown;
};
