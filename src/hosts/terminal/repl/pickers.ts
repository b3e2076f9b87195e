import type { Command } from '../../../protocol/commands';
import type { HistoryEntry } from '../../../protocol/history';
import { modelInfo, MODELS, type ModelInfo } from '../../../protocol/models';
import { MODE_LABELS } from '../../../protocol/modes';
import type { RewindPreview } from '../../../protocol/rewind';
import { counted, listed } from '../../../protocol/wording';
import { printable } from '../printable';
import type { Choice, Desk } from './menu';
import { wrapped } from './style';

/** Opens a list that closes at the first choice. */
function pick(desk: Desk, title: string, choices: Choice[], body = ''): void {
  let isOpen = true;
  const closing = choices.map((choice) => ({ ...choice, choose: () => ((isOpen = false), choice.choose()) }));
  const dialog = {
    title: choices.length > 0 ? title : `${title}: there is none.`,
    body: wrapped(printable(body), desk.width),
    choices: [...closing, { label: 'Close', choose: () => (isOpen = false) }],
  };
  desk.open(() => (isOpen ? dialog : undefined));
}

function sending(desk: Desk, label: string, command: Command, detail?: string): Choice {
  return { label, detail, choose: () => desk.send(command) };
}

export function pickModel(desk: Desk): void {
  const pickEffort = ({ id: model, efforts }: ModelInfo): unknown =>
    efforts.length === 0
      ? desk.send({ type: 'setModel', model })
      : pick(
          desk,
          'Effort',
          [undefined, ...efforts].map((effort) =>
            sending(desk, effort ?? 'default', { type: 'setModel', model, effort }),
          ),
        );
  const { model: current, models } = desk.view.status;
  const offered = models ?? MODELS.filter(({ alias, note }) => alias ?? note);
  const choices = offered.map((model) => ({ label: model.name, detail: model.note, choose: () => pickEffort(model) }));
  pick(desk, `Model (now ${modelInfo(current, models).name})`, choices);
}

export function pickConversation(desk: Desk, entries: HistoryEntry[]): void {
  const others = entries.filter(({ away, id }) => !away && id !== desk.view.status.id);
  const choices = others.map(({ id, title, updatedAt }) =>
    sending(desk, `${new Date(updatedAt).toLocaleDateString('sv')}  ${title}`, { type: 'openConversation', id }),
  );
  pick(desk, 'Open an earlier conversation', choices);
}

export function pickRewind(desk: Desk, previewOf: (messageId: string) => Promise<RewindPreview | null>): void {
  const { items, status } = desk.view;
  const confirm = async (messageId: string): Promise<void> => {
    const preview = await previewOf(messageId);
    if (!preview) return;
    const labels = { both: 'Files and conversation', files: 'Files only', conversation: 'Conversation only' };
    const scopes =
      preview.fileCount + preview.pending.length > 0
        ? (['both', 'files', 'conversation'] as const)
        : (['conversation'] as const);
    const choices = scopes.map((scope) => sending(desk, labels[scope], { type: 'rewind', messageId, scope }));
    pick(desk, 'What should go back?', choices, previewText(preview));
  };
  const messages = [...items.values()].filter(({ kind }) => kind === 'user').reverse();
  pick(desk, 'Go back to just before a message', [
    ...(status.rewound ? [sending(desk, 'Undo the last rewind', { type: 'undoRewind' }, status.rewound)] : []),
    ...messages.map(({ id, text }) => ({ label: text, choose: () => confirm(id) })),
  ]);
}

function previewText({ files, fileCount, pending, commands, gaps }: RewindPreview): string {
  return [
    ...files.map(({ label, action = 'leave', left }) => `${action} ${label}${left ? `: ${left}` : ''}`),
    ...(fileCount > files.length ? [`and ${counted(fileCount - files.length, 'more file')}`] : []),
    ...(pending.length > 0 ? [`Pending changes go back too: ${listed(pending)}`] : []),
    ...(commands.length > 0
      ? [`Only changes to the workspace's files are undone of: ${listed(commands, 5, '; ')}`]
      : []),
    ...gaps,
  ].join('\n');
}

export function pickPermission(desk: Desk): void {
  const { recentlyDenied, modes, mode: current } = desk.view.status;
  const retries = recentlyDenied.filter(({ retriable }) => retriable);
  pick(desk, 'Change the mode, or allow a denied call', [
    ...modes.map((mode) =>
      sending(
        desk,
        `${MODE_LABELS[mode].name}${mode === current ? ' (now)' : ''}`,
        { type: 'setMode', mode },
        MODE_LABELS[mode].meaning,
      ),
    ),
    ...retries.map(({ id, tool, subject }) =>
      sending(desk, `Allow once and retry ${tool}(${subject})`, { type: 'retryDenied', id }),
    ),
  ]);
}

export function pickServerAction(desk: Desk, tellOutcome: (name: string) => Promise<void>): void {
  const choices = desk.view.status.mcp.servers.flatMap(({ name, state, signedIn }) => {
    const act = (label: string, action: 'enable' | 'disable' | 'reconnect' | 'signIn' | 'signOut'): Choice => ({
      label: `${label} ${name}`,
      choose: () => desk.send({ type: 'manageServer', name, action }).then(() => tellOutcome(name)),
    });
    if (state === 'untrusted' || state === 'blocked') return [];
    if (state === 'disabled') return act('Enable', 'enable');
    const first = state === 'needsSignIn' ? act('Sign in to', 'signIn') : act('Reconnect', 'reconnect');
    return [first, act('Disable', 'disable'), ...(signedIn ? [act('Sign out of', 'signOut')] : [])];
  });
  if (choices.length > 0) pick(desk, 'MCP servers', choices);
}

export function pickJob(desk: Desk): void {
  const { items, status } = desk.view;
  const agents = status.runningAgents.map((id) => items.get(id)).filter((item) => item?.kind === 'agent');
  pick(desk, 'Stop a command, schedule or agent', [
    ...status.jobs.map(({ id, label, kind }) => sending(desk, label, { type: 'stopJob', id }, kind)),
    ...agents.map(({ name, description }) => sending(desk, name, { type: 'stopAgent', name }, description)),
  ]);
}
