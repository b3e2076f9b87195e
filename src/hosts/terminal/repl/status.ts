import type { Chip } from '../../../protocol/attachments';
import { dollars, share } from '../../../protocol/figures';
import { modelInfo } from '../../../protocol/models';
import { MODE_LABELS } from '../../../protocol/modes';
import type { View } from '../../../protocol/view';
import { counted } from '../../../protocol/wording';
import { printable } from '../printable';
import { clipped, cyan, faint, yellow } from './style';

export const SPINNER_MS = 120;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const SHOWN_TASKS = 5;

/** What goes on, for above the input. */
export function activityLines({ status }: View, chips: Chip[], isThinking: boolean, width: number): string[] {
  const { working, compacting, unfinished, retry, prompts, tasks, queue, mcp } = status;
  const wait = retry && `${retry.reason} Retrying in ${Math.max(Math.ceil((retry.at - Date.now()) / 1000), 0)} s`;
  const doing = wait ?? (compacting ? 'Compacting' : isThinking ? 'Thinking' : 'Working');
  const spinner = SPINNER[Math.floor(Date.now() / SPINNER_MS) % SPINNER.length]!;
  const notes = [
    ...tasks
      .filter((task) => task.status !== 'completed' && prompts.length === 0)
      .slice(0, SHOWN_TASKS)
      .map((task) => (task.status === 'pending' ? `☐ ${task.subject}` : `▸ ${task.activeForm ?? task.subject}`)),
    ...queue.map(({ text, untilEnd }) => `${untilEnd ? 'After this turn' : 'Queued'}: ${text}`),
    ...chips.map(({ label }) => `Attached: ${label}`),
    ...(unfinished && !working ? ['The turn was cut short. /continue picks it up.'] : []),
  ];
  const lines = [
    ...(working && prompts.length === 0 ? [`${cyan(spinner)} ${faint(printable(`${doing} · Esc to stop`))}`] : []),
    ...notes.map((note) => faint(clipped(note, width - 1))),
    ...mcp.servers.flatMap(({ name, signInUrl }) => (signInUrl ? printable(`Sign in to ${name}: ${signInUrl}`) : [])),
    ...(mcp.refusal ? [yellow(printable(mcp.refusal))] : []),
  ];
  return lines.length > 0 ? ['', ...lines] : [];
}

/** The line below the input. */
export function statusLine({ status, changes }: View, width: number): string {
  const { mode, model, models, effort, contextTokens, costUsd, jobs, runningAgents } = status;
  const info = modelInfo(model, models);
  const pending = [...changes.values()].filter(({ stage }) => stage === 'pending').length;
  const running = jobs.filter(({ kind }) => kind !== 'foreground').length + runningAgents.length;
  const facts = [
    pending > 0 && `${counted(pending, 'file')} pending (/diff)`,
    running > 0 && `${running} running (/jobs)`,
    [info.name, effort].filter(Boolean).join(' '),
    contextTokens > 0 && `${share(contextTokens, info.contextTokens)} of context`,
    costUsd > 0 && dollars(costUsd),
  ];
  const { name } = MODE_LABELS[mode];
  const rest = clipped(` · ${facts.filter(Boolean).join(' · ')}`, width - name.length - 3);
  return `  ${mode === 'default' ? faint(name) : yellow(name)}${faint(rest)}`;
}
