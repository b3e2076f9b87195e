import { randomUUID } from 'node:crypto';
import type { Conversation } from '../../agent/conversation';
import type { Entry, Usage } from '../../store/entries';
import type { RunOptions } from './run-flags';

export interface Outcome {
  subtype: 'success' | 'error_during_execution' | 'error_max_turns' | 'error_max_budget_usd';
  /** The answer or, after a failure, its cause. */
  text: string;
}

const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, costUsd: 0 };

/** What one unattended run did, as the JSON messages that scripts for Claude Code read. */
export class RunRecord {
  /** The words of the model's latest reply. */
  answer = '';
  private conversationId = '';
  private replies = 0;
  private readonly usage = { ...NO_USAGE };
  private readonly inputs = new Map<string, unknown>();
  private readonly denials = new Map<string, object>();
  private readonly messages: object[] = [];
  /** The latest reply was cut off or paused, so the next one carries it on. */
  private goesOn = false;

  constructor(private readonly options: RunOptions) {}

  get limitReached(): Outcome | undefined {
    const { maxTurns, maxBudgetUsd } = this.options;
    if (this.usage.costUsd >= maxBudgetUsd)
      return { subtype: 'error_max_budget_usd', text: `Stopped at --max-budget-usd ${maxBudgetUsd}.` };
    if (this.replies >= maxTurns) return { subtype: 'error_max_turns', text: `Stopped at --max-turns ${maxTurns}.` };
    return undefined;
  }

  follow(conversation: Conversation): void {
    this.conversationId = conversation.id;
    conversation.onEntry((entry) => this.hear(entry));
    if (this.options.format === 'text') return;
    conversation.team.onEntry = (entry, callId) => this.relay(entry, callId);
    const { model, mode, mcp, commands } = conversation.view.status;
    this.emit({
      type: 'system',
      subtype: 'init',
      cwd: process.cwd(),
      model,
      permissionMode: mode,
      tools: conversation.toolbox.definitions().map(({ name }) => name),
      mcp_servers: mcp.servers.map(({ name, state }) => ({ name, status: state === 'connecting' ? 'pending' : state })),
      slash_commands: commands.map(({ name }) => name),
    });
  }

  /** False if that call's denial is known already. */
  noteDenial(id: string, tool: string): boolean {
    if (this.denials.has(id)) return false;
    this.denials.set(id, { tool_name: tool, tool_use_id: id, tool_input: this.inputs.get(id) ?? {} });
    return true;
  }

  finish({ subtype, text }: Outcome): void {
    const { format, verbose } = this.options;
    const failed = subtype !== 'success';
    this.emit({
      type: 'result',
      subtype,
      is_error: failed,
      ...(failed ? { errors: [text] } : { result: text }),
      duration_ms: Math.round(performance.now()),
      num_turns: this.replies,
      total_cost_usd: this.usage.costUsd,
      usage: tokensOf(this.usage),
      permission_denials: [...this.denials.values()],
    });
    if (format === 'json') writeLine(verbose ? this.messages : this.messages.at(-1));
  }

  private hear(entry: Entry): void {
    if (entry.type === 'assistant' || entry.type === 'spent')
      for (const key of Object.keys(NO_USAGE) as (keyof Usage)[]) this.usage[key] += entry.usage[key];
    if (entry.type === 'turnEnded' || entry.type === 'result' || (entry.type === 'note' && entry.wakes))
      this.goesOn = false;
    this.relay(entry, null);
    if (entry.type !== 'assistant') return;
    this.replies++;
    const words = entry.content.flatMap((block) => (block.type === 'text' ? block.text : []));
    this.answer = [...(this.goesOn ? [this.answer] : []), ...words].filter(Boolean).join('\n');
    this.goesOn = true;
  }

  /** `parent_tool_use_id` is the call that started the subagent whose entry this is. */
  private relay(entry: Entry, parent_tool_use_id: string | null): void {
    const fromUser = (block: object): void =>
      this.emit({ type: 'user', message: { role: 'user', content: [block] }, parent_tool_use_id });
    if (entry.type === 'user' && parent_tool_use_id) fromUser({ type: 'text', text: entry.message.text });
    if (entry.type === 'result') {
      const { callId, content, item } = entry;
      fromUser({ type: 'tool_result', tool_use_id: callId, content, is_error: item.state !== 'done' });
    }
    if (entry.type !== 'assistant') return;
    const { stepId, model, content, usage } = entry;
    for (const block of content) if (block.type === 'tool_use') this.inputs.set(block.id, block.input);
    const message = { id: `msg_${stepId}`, type: 'message', role: 'assistant', model, content, usage: tokensOf(usage) };
    this.emit({ type: 'assistant', message, parent_tool_use_id });
  }

  private emit(fields: object): void {
    const { format } = this.options;
    if (format === 'text') return;
    const message = { ...fields, session_id: this.conversationId, uuid: randomUUID() };
    if (format === 'json') this.messages.push(message);
    else writeLine(message);
  }
}

function tokensOf({ input, output, cacheRead, cacheWrite }: Usage): object {
  return {
    input_tokens: input,
    output_tokens: output,
    cache_read_input_tokens: cacheRead,
    cache_creation_input_tokens: cacheWrite,
  };
}

function writeLine(value: unknown): void {
  // JSON leaves these control characters as they are, and a terminal obeys them.
  const escaped = (character: string): string => `\\u00${character.charCodeAt(0).toString(16)}`;
  process.stdout.write(`${JSON.stringify(value).replace(/\p{Cc}/gu, escaped)}\n`);
}
