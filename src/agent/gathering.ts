import { attachmentItems } from '../context/attachments';
import { GitAnswers } from '../context/git/answers';
import { gatherFrom, type ContextSource, type Guard } from '../context/source';
import { contextSources, readingSources, type ContextPlaces } from '../context/sources';
import { NO_EDITOR } from '../workspace/editor';
import type { Journal } from './journal';
import type { TurnOptions } from './loop/turn';
import type { Model } from './model/model';
import { guardOn, readConcern } from './permissions/files';
import type { Permissions } from './permissions/permissions';

export interface GatheringOptions extends Omit<ContextPlaces, 'guard' | 'warn'> {
  journal: Journal;
  permissions: Permissions;
  model: Model;
}

export async function guardOf(permissions: Permissions): Promise<Guard> {
  const policy = await permissions.policy();
  return { mayReveal: (file) => !guardOn(file, policy), mayRead: (file) => !readConcern(file, policy) };
}

/** A process's first gathering is several times slower than any later one. This one's findings are thrown away. */
export async function rehearseGathering(options: GatheringOptions): Promise<void> {
  const warn = (): void => {};
  const git = new GitAnswers({ ...options, editor: NO_EDITOR, trusted: () => false });
  const sources = readingSources({ ...options, git, guard: () => guardOf(options.permissions), warn });
  const nothing = { attachments: [], sent: new Map(), seen: new Map(), touched: new Set<string>(), actedAt: 0 };
  await gatherFrom(sources, warn)({ ...nothing, afterUser: true });
}

/** Everything that may go with a request. `more` is for sources outside the context layer, such as the mode. */
export function contextGatherer(
  options: GatheringOptions,
  more: ContextSource[],
  sourcesOf = contextSources,
): TurnOptions['gatherContext'] {
  const { journal, permissions, model, paths } = options;
  const warnings = new Set<string>();
  const warn = (text: string): void => {
    if (!warnings.has(text)) journal.flash('warning', text);
    warnings.add(text);
  };
  const guard = (): Promise<Guard> => guardOf(permissions);
  const attached: ContextSource = async ({ attachments }) =>
    attachmentItems(await permissions.screen(attachments), paths);
  const gather = gatherFrom([...sourcesOf({ ...options, guard, warn }), ...more, attached], warn);
  return (request) => {
    const { sent, seen, activity } = journal.state;
    const items = gather({ ...request, sent, seen, touched: activity.touched, actedAt: activity.actedAt });
    // git has been started, so the client loads while it runs.
    if (request.afterUser) model.warmUp?.();
    return items;
  };
}
