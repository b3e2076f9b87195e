import { randomUUID } from 'node:crypto';
import type { Hooks } from '../hooks/hooks';
import type { Journal } from '../journal';
import type { Model, ModelRequest, Reply, StreamEvent } from '../model/model';
import type { Toolbox } from '../toolbox';
import { blockItemId, itemsOf, waitingCallItem } from '../transcript';
import type { Tuning } from '../tuning';
import { withRetries } from './retry';

/** Replies with these stop reasons are paid for, but neither kept nor acted on. */
const DISCARDED = ['refusal', 'schema_enforcement_failed'];
const NO_USAGE = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, costUsd: 0 };

export interface StepOptions {
  journal: Journal;
  model: Model;
  hooks: Hooks;
  patienceMs: number;
  tuning: () => Tuning;
  /** Whether what stands in for the history may quote the file's text. */
  mayQuote: (path: string) => boolean;
}

export function conversationRequest({ journal, tuning }: StepOptions): ModelRequest {
  const { prefix, preferences, history, tools } = journal.state;
  if (!prefix) throw new Error('The conversation has no system prompt.');
  const { model, effort } = { ...preferences, ...journal.state.skills.overrides };
  const { system } = prefix;
  return { model, effort, system, tools, messages: history.messages, cacheLifetime: tuning().cacheLifetime };
}

/** One model request: streams the reply into the transcript, retries what may pass, and logs the result. */
export function runStep(options: StepOptions & { toolbox: Toolbox }, signal: AbortSignal): Promise<Reply> {
  return retrying(options, signal, async () => {
    const request = conversationRequest(options);
    const rows = new StreamedRows(options.journal, request.model);
    const onEvent = (event: StreamEvent): void => {
      rows.add(event);
      if (event.type === 'call') options.toolbox.warmUp(event.name);
    };
    try {
      const reply = rows.withUniqueIds(await options.model.stream(request, signal, onEvent));
      const kept = DISCARDED.includes(reply.stopReason) ? { ...reply, content: [] } : reply;
      rows.replaceWith(kept);
      return kept;
    } catch (error) {
      if (signal.aborted) rows.keepWords();
      else rows.remove();
      throw error;
    }
  });
}

/** A request beside the conversation. Only its cost is logged. */
export async function askAside(
  options: StepOptions,
  purpose: string,
  request: ModelRequest,
  signal: AbortSignal,
): Promise<Reply> {
  const reply = await retrying(options, signal, () => options.model.stream(request, signal, () => {}));
  options.journal.record({ type: 'spent', purpose, usage: reply.usage });
  return reply;
}

function retrying(
  { journal, patienceMs }: StepOptions,
  signal: AbortSignal,
  attempt: () => Promise<Reply>,
): Promise<Reply> {
  return withRetries(attempt, { patienceMs, signal, onWait: (retry) => journal.setStatus({ retry }) });
}

/** The transcript rows of a reply that is still arriving. */
class StreamedRows {
  private readonly stepId = randomUUID().slice(-12);
  private readonly ids = new Set<string>();

  constructor(
    private readonly journal: Journal,
    private readonly model: string,
  ) {}

  add(event: StreamEvent): void {
    if (event.type !== 'call' && !event.text) return;
    const id = event.type === 'call' ? this.uniqueId(event.id) : blockItemId(this.stepId, event.index);
    if (event.type === 'call') this.journal.emit({ type: 'item', item: waitingCallItem(id, event.name) });
    else if (this.ids.has(id)) this.journal.emit({ type: 'append', id, text: event.text });
    else
      this.journal.emit({
        type: 'item',
        item: { kind: event.type === 'text' ? 'reply' : 'thinking', id, text: event.text },
      });
    this.ids.add(id);
  }

  withUniqueIds(reply: Reply): Reply {
    const content = reply.content.map((block) =>
      block.type === 'tool_use' ? { ...block, id: this.uniqueId(block.id) } : block,
    );
    return { ...reply, content, malformedCalls: reply.malformedCalls.map((id) => this.uniqueId(id)) };
  }

  /** Some servers number their calls afresh in each reply, and the API takes an id only once. */
  private uniqueId(id: string): string {
    const plain = id.replace(/[^\w-]/g, '_');
    return this.journal.state.history.callIds.has(plain) ? `${plain}-${this.stepId}` : plain;
  }

  replaceWith({ content, usage }: Pick<Reply, 'content' | 'usage'>): void {
    const fact = { type: 'assistant', stepId: this.stepId, content, model: this.model, usage } as const;
    const finalIds = itemsOf({ ...fact, id: '', parentId: null, at: 0 }).map((item) => item.id);
    // When blocks were dropped, the rows that remain could otherwise end up out of order.
    if (finalIds.join() !== [...this.ids].join()) this.remove();
    this.journal.record(fact);
  }

  /** After Stop, the model keeps what it had said. Thinking without its signature is for display only. */
  keepWords(): void {
    const items = [...this.ids].flatMap((id) => this.journal.view.items.get(id) ?? []);
    this.remove();
    for (const item of items)
      if (item.kind === 'thinking') this.journal.record({ type: 'shown', item: { ...item, id: randomUUID() } });
    const content = items
      .filter((item) => item.kind === 'reply' && item.text.trim())
      .map((item) => ({ type: 'text' as const, text: item.text.toWellFormed() }));
    if (content.length > 0) this.replaceWith({ content, usage: NO_USAGE });
  }

  remove(): void {
    for (const id of this.ids) this.journal.emit({ type: 'removeItem', id });
    this.ids.clear();
  }
}
