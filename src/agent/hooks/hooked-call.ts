import type { Hook, HookEvent } from '../../context/hooks/hooks';
import { messageOf } from '../../protocol/wording';
import type { FinishedCall } from '../../store/extension-facts';
import type { HookAnswer } from '../../tools/hooks/output';
import type { PreparedCall, ToolOutcome } from '../../tools/tool';
import type { Paths } from '../../workspace/paths';
import { refused, type Clearance } from '../permissions/clearance';
import type { Call } from '../permissions/gate';
import type { HookDispatcher } from './dispatcher';
import type { EditHooks } from './edits';
import { inputOf, responseOf, textOf } from './shapes';

export interface RunnableCall extends Call {
  prepared: PreparedCall;
}

export interface HookedCallParts {
  dispatcher: HookDispatcher;
  edits: EditHooks;
  paths: Paths;
  prepare: (input: unknown) => Promise<PreparedCall>;
  signal: AbortSignal;
}

/** They change files, and no hook that was written for Claude Code names them. */
const OWN_EDITORS = ['Move', 'Delete', 'LSP', 'UndoFileChanges'];

/** The hooks of one call. They change `call` in place, and the gate decides on what it holds then. */
export class HookedCall {
  private startedAt = 0;

  constructor(
    private readonly call: RunnableCall,
    private readonly parts: HookedCallParts,
  ) {}

  /** Gives a refusal, if a hook objects. */
  async before(): Promise<Clearance | undefined> {
    const { dispatcher, edits, signal } = this.parts;
    if (dispatcher.halted) return refused('Not run, because a hook ended the turn.', 'not run');
    await edits.settle(signal);
    const own = await this.find('PreToolUse');
    const refusal = (await this.decideBy(own, { tool_use_id: this.call.id })) ?? (await this.guardAsEdit(own));
    const beforeAsking = await this.find('PermissionRequest');
    if (beforeAsking.length > 0)
      this.call.beforeAsking = (rules) => this.decideBy(beforeAsking, { permission_suggestions: suggested(rules) });
    return refusal;
  }

  /** The call may have waited for the review, whose hooks go first. */
  async starting(): Promise<void> {
    await this.parts.edits.settle(this.parts.signal);
    this.startedAt = Date.now();
  }

  /** Gives what a hook put in place of the result. It never throws, since the call has taken effect. */
  async after(outcome: ToolOutcome, staged: boolean): Promise<string | undefined> {
    if (outcome.failed) return void (await this.failed(textOf(outcome.content)));
    const { dispatcher, edits, signal } = this.parts;
    const hooks = await this.find('PostToolUse');
    if (hooks.length === 0) return undefined;
    const fields = this.fields();
    const { agent } = dispatcher.scope;
    const finished: FinishedCall = {
      ...fields,
      tool_use_id: this.call.id,
      tool_response: responseOf(this.call.name, fields.tool_input, outcome),
      duration_ms: Date.now() - this.startedAt,
      ...(agent && { agent_id: agent.id, agent_type: agent.type }),
    };
    const files = outcome.edits?.map(({ path }) => path) ?? [];
    if (staged && files.length > 0) return void edits.owe(files, finished);
    const answer = await this.warnIfFailed(edits.run(dispatcher, hooks, finished, files, signal));
    return answer?.updatedOutput === undefined ? undefined : textOf(answer.updatedOutput);
  }

  /** For a call that ran. */
  async failed(error: string): Promise<void> {
    const { dispatcher, signal } = this.parts;
    const hooks = this.startedAt && !signal.aborted ? await this.find('PostToolUseFailure') : [];
    if (hooks.length === 0) return;
    const more = { tool_use_id: this.call.id, error, is_interrupt: false, duration_ms: Date.now() - this.startedAt };
    const answer = await this.warnIfFailed(dispatcher.fire(hooks, { ...this.fields(), ...more }, signal));
    if (answer?.objection) dispatcher.tell('PostToolUseFailure', answer.objection);
  }

  private warnIfFailed(answer: Promise<HookAnswer>): Promise<HookAnswer | undefined> {
    const { dispatcher, signal } = this.parts;
    return answer.catch((error: unknown) => {
      if (!signal.aborted) dispatcher.scope.journal.notify('warning', `A hook could not run. ${messageOf(error)}`);
      return undefined;
    });
  }

  private async decideBy(hooks: Hook[], more: object): Promise<Clearance | undefined> {
    if (hooks.length === 0) return undefined;
    const { call } = this;
    const { dispatcher, prepare, signal } = this.parts;
    const answer = await dispatcher.fire(hooks, { ...this.fields(), ...more }, signal);
    const objection = answer.objection ?? answer.halt;
    if (objection) return blocked(objection);
    if (answer.updatedInput) {
      call.prepared = await prepare(answer.updatedInput).catch((error: unknown) => {
        throw new Error(`A hook replaced the input with one that does not work. ${messageOf(error)}`);
      });
      call.input = answer.updatedInput;
      if (call.hook?.verdict === 'allow') call.hook = undefined;
      dispatcher.tell(hooks[0]!.event, `A hook changed your ${call.name} call to: ${call.prepared.subject}`);
    }
    if (call.hook?.verdict !== 'ask') call.hook = answer.permission ?? call.hook;
    return undefined;
  }

  /** The hooks of Edit hear of each file as of an empty edit. They can block the call or ask, but not allow it. */
  private async guardAsEdit(heard: Hook[]): Promise<Clearance | undefined> {
    const { call } = this;
    const { dispatcher, signal } = this.parts;
    for (const file of (OWN_EDITORS.includes(call.name) && call.prepared.access.edits) || []) {
      const input = { file_path: file.named, old_string: '', new_string: '' };
      const found = await dispatcher.find('PreToolUse', { tool: 'Edit', input, access: { edits: [file] } });
      const guards = found.filter((hook) => !heard.includes(hook));
      const fields = { tool_name: 'Edit', tool_input: input, tool_use_id: call.id };
      const { objection, halt, permission } = await dispatcher.fire(guards, fields, signal);
      const reason = objection ?? halt;
      if (reason) return blocked(reason);
      if (permission?.verdict === 'ask') call.hook = permission;
    }
    return undefined;
  }

  private find(event: HookEvent): Promise<Hook[]> {
    const { name, input, prepared } = this.call;
    return this.parts.dispatcher.find(event, { tool: name, input, access: prepared.access });
  }

  private fields(): Pick<FinishedCall, 'tool_name' | 'tool_input'> {
    return { tool_name: this.call.name, tool_input: inputOf(this.call, this.parts.paths) };
  }
}

function blocked(objection: string): Clearance {
  return refused(`One of the user's hooks blocked this: ${objection}`, `blocked: ${objection}`);
}

function suggested(rules: string[]): object[] {
  return rules.map((rule) => {
    const [, toolName, ruleContent] = /^([^(]*)(?:\((.*)\))?$/s.exec(rule) ?? [];
    return { type: 'addRules', rules: [{ toolName, ruleContent }], behavior: 'allow', destination: 'localSettings' };
  });
}
