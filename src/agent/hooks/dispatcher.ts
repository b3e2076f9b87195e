import type { Extensions } from '../../context/extensions';
import type { Hook, HookEvent } from '../../context/hooks/hooks';
import type { RuleSyntax } from '../../context/settings/rules';
import { tagged } from '../../context/tags';
import type { HookAnswer } from '../../tools/hooks/output';
import type { Journal } from '../journal';
import { decide } from '../permissions/decide';
import type { Permissions } from '../permissions/permissions';
import { EMPTY_SURVEY, type Policy, type Request } from '../permissions/policy';
import type { Firing } from './firing';

/** What all the agents of a conversation share. */
export interface SharedHookParts {
  root: Journal;
  firing: Firing;
  extensions: Extensions;
  permissions: Permissions;
  /** Those of the skills that have been used. */
  skillHooks: () => Hook[];
  /** The keys of the hooks that run once, and have. */
  spent: Set<string>;
}

/** Whose events these are. */
export interface HookScope {
  journal: Journal;
  directory: () => string;
  /** Absent for the conversation's own agent. */
  agent?: { id: string; type: string; hooks: Hook[] };
}

export type CallFacts = Pick<Request, 'tool' | 'input' | 'access'>;

/** Finds the hooks for one agent's event, runs them side by side, and joins their answers. */
export class HookDispatcher {
  /** Set by a hook that ends the turn. */
  halted = false;

  constructor(
    private readonly shared: SharedHookParts,
    readonly scope: HookScope,
  ) {}

  /** `about` is what a matcher tests. An event without one ignores its matchers. */
  async find(event: HookEvent, about?: string | CallFacts): Promise<Hook[]> {
    const { extensions, skillHooks, permissions, spent } = this.shared;
    const { hooks, takesMoreHooks } = await extensions.load();
    const more = takesMoreHooks ? [...skillHooks(), ...(this.scope.agent?.hooks ?? [])] : [];
    const call = typeof about === 'object' ? about : undefined;
    const subject = typeof about === 'object' ? about.tool : about;
    const found = new Map<string, Hook>();
    for (const hook of [...hooks, ...more]) {
      if (hook.event !== event || spent.has(hook.key) || (subject !== undefined && !hook.matches(subject))) continue;
      if (!hook.condition || (call && holds(hook.condition, call, await permissions.policy())))
        found.set(hook.key, hook);
    }
    return [...found.values()];
  }

  /** Context goes to the model from here. Throws only when stopped. */
  async fire(hooks: Hook[], fields: object, signal: AbortSignal): Promise<HookAnswer> {
    const answer = await this.ask(hooks, fields, signal);
    if (answer.context) this.tell(hooks[0]!.event, answer.context);
    return answer;
  }

  /** As `fire`, but the model hears nothing. */
  async ask(hooks: Hook[], fields: object, signal: AbortSignal): Promise<HookAnswer> {
    const { root, firing, spent } = this.shared;
    const { journal, directory, agent } = this.scope;
    const event = hooks[0]?.event;
    if (!event) return {};
    const { effort } = journal.state.preferences;
    const input = {
      session_id: root.id,
      transcript_path: root.log.file,
      cwd: directory(),
      permission_mode: root.state.preferences.mode,
      hook_event_name: event,
      ...(effort && { effort: { level: effort } }),
      ...(agent && { agent_id: agent.id, agent_type: agent.type }),
      ...fields,
    };
    const runs = hooks.map(async (hook): Promise<HookAnswer> => {
      const { handler, key } = hook;
      if (handler.once) spent.add(key);
      if (handler.type !== 'command' || !handler.async) return firing.run(hook, { input, signal });
      firing.inBackground(async (closing) => {
        const { context, objection } = await firing.run(hook, { input, signal: closing });
        for (const text of [context, objection]) if (text) this.tell(event, text);
      });
      return {};
    });
    // Stop must not return before every process has gone.
    await Promise.allSettled(runs);
    const answer = joined(await Promise.all(runs));
    if (answer.halt) root.notify('warning', `A ${event} hook ended the turn: ${answer.halt}`);
    this.halted ||= answer.halt !== undefined;
    return answer;
  }

  tell(event: HookEvent, text: string): void {
    this.scope.journal.record({ type: 'note', text: tagged('hook', text, { event }) });
  }
}

function joined(answers: HookAnswer[]): HookAnswer {
  const all = (key: 'objection' | 'context' | 'halt'): string | undefined =>
    answers.flatMap((answer) => answer[key] ?? []).join('\n') || undefined;
  const permissions = answers.flatMap(({ permission }) => permission ?? []);
  const rewriter = answers.findLast(({ updatedInput }) => updatedInput);
  return {
    objection: all('objection'),
    context: all('context'),
    halt: all('halt'),
    // One hook's allow was not given for another hook's input.
    permission:
      permissions.find(({ verdict }) => verdict === 'ask') ?? (rewriter ? rewriter.permission : permissions[0]),
    updatedInput: rewriter?.updatedInput,
    updatedOutput: answers.findLast(({ updatedOutput }) => updatedOutput != null)?.updatedOutput,
  };
}

/** An `if` holds where it would stop the call as the only deny rule, which includes a command too odd to tell. */
function holds(condition: RuleSyntax, call: CallFacts, policy: Policy): boolean {
  const coversEdits = condition.tool === 'Edit' && call.access.edits !== undefined;
  if (condition.tool !== call.tool && !coversEdits && !/\*|^mcp__/.test(condition.tool)) return false;
  if (call.access.command?.unclear) return true;
  const alone: Policy = {
    ...policy,
    mode: 'bypassPermissions',
    rules: policy.rules.holding([{ ...condition, verdict: 'deny', text: '', scope: 'conversation', file: '' }]),
    readsOnly: false,
    blocksOutside: { reads: false, writes: false },
  };
  return decide({ ...call, survey: EMPTY_SURVEY }, alone).verdict === 'deny';
}
