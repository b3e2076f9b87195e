import * as z from 'zod';
import type { Settings } from '../../context/settings/settings';
import type { Journal } from '../journal';
import type { Model } from '../model/model';
import { classify, type Judgement } from './classifier';
import { workingFolders } from './places';
import type { Policy, Request } from './policy';

export interface AutoParts {
  journal: Journal;
  model: Model;
  /** Where the calls are a subagent's. */
  agent?: { name: string; journal: Journal; worktree?: string };
}

/** Puts a call before the classifier, and logs the verdict and its cost. */
export async function judge(
  { journal, model, agent }: AutoParts,
  { tool, input }: Request,
  policy: Policy,
  settings: Settings,
  signal: AbortSignal,
): Promise<Judgement> {
  const { permissions, queue, later } = journal.state;
  // "Don't push" counts from the moment that it is sent, even while it waits in line.
  const waiting = [...queue.values(), ...later.values()].map(({ text }) => ({ user: text }));
  const guidance = settings.all('autoMode', z.record(z.string(), z.unknown()), 'own').map(({ value }) => value);
  // A subagent's task is another agent's words, so only its calls are shown.
  const ownCalls = agent?.journal.state.permissions.deeds.filter((deed) => 'tool' in deed) ?? [];
  const deeds = [...permissions.deeds, ...ownCalls, ...waiting];
  const given = { deeds, pending: { tool, input }, workspace: workingFolders(policy), guidance };
  const judgement = await classify(model, given, signal);
  if (judgement.usage) journal.record({ type: 'spent', purpose: 'auto mode', usage: judgement.usage });
  journal.record({ type: 'judged', blocked: judgement.verdict !== 'allow' });
  if (permissions.autoPaused)
    journal.notify('warning', 'Auto mode has blocked several calls, and now asks. Allowing a call resumes it.');
  return judgement;
}
