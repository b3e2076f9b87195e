import type Anthropic from '@anthropic-ai/sdk';
import type { ToolItem } from '../../protocol/items';
import { messageOf, shortened } from '../../protocol/wording';
import { breathe } from '../../store/breathe';
import type { ResultContent } from '../../store/entries';
import { worksOnDisk, type PreparedCall, type RunsUnasked, type ToolOutcome } from '../../tools/tool';
import type { FileWatch } from '../../workspace/file-watch';
import { hashOf } from '../../workspace/hash';
import type { LiveFiles } from '../../workspace/live-files';
import type { HookedCall } from '../hooks/hooked-call';
import type { Hooks } from '../hooks/hooks';
import type { Journal } from '../journal';
import type { Reply } from '../model/model';
import type { Call, Gate } from '../permissions/gate';
import type { Review } from '../review/review';
import type { Checkpoints } from '../rewind/checkpoints';
import type { Toolbox } from '../toolbox';
import { waitingCallItem } from '../transcript';

export interface DispatchOptions {
  journal: Journal;
  toolbox: Toolbox;
  gate: Gate;
  hooks: Hooks;
  review: Review;
  checkpoints: Checkpoints;
  files: LiveFiles;
  fileWatch: FileWatch;
  saveBeforeCommands: () => boolean;
}

type ToolUse = Anthropic.ToolUseBlockParam;

const MAX_PARALLEL_CALLS = 10;
const MAX_SHOWN_CHARACTERS = 32_000;

/** Gives every call of a reply exactly one result. Read-only calls that stand together run side by side. */
export async function dispatch(options: DispatchOptions, reply: Reply, signal: AbortSignal): Promise<void> {
  const batches: ToolUse[][] = [];
  for (const call of reply.content.filter((block) => block.type === 'tool_use')) {
    const batch = batches.at(-1);
    const joins =
      batch &&
      batch.length < MAX_PARALLEL_CALLS &&
      [batch[0]!, call].every(({ name }) => options.toolbox.isReadOnly(name));
    if (joins) batch.push(call);
    else batches.push([call]);
  }
  for (const batch of batches) {
    if (batch !== batches[0]) await breathe();
    await Promise.all(batch.map((call) => runCall(options, call, reply.malformedCalls.includes(call.id), signal)));
  }
}

export async function runCall(
  options: DispatchOptions,
  call: Pick<Call, 'id' | 'name' | 'input' | 'skill'>,
  malformed: boolean,
  signal: AbortSignal,
): Promise<{ content: ResultContent; item: ToolItem }> {
  const { journal, toolbox, gate, review, files } = options;
  const { id, name } = call;
  let item = waitingCallItem(id, name);
  const show = (patch: Partial<ToolItem>): void => {
    item = { ...item, ...patch };
    journal.emit({ type: 'item', item });
  };
  let hooked: HookedCall | undefined;
  const finish = (content: ResultContent, patch: Partial<ToolItem>): { content: ResultContent; item: ToolItem } => {
    const text = shortened(patch.text ?? (typeof content === 'string' ? content : ''), MAX_SHOWN_CHARACTERS);
    const result = { content, item: { ...item, ...patch, text } };
    journal.record({ type: 'result', callId: id, ...result });
    return result;
  };
  try {
    if (malformed) throw new Error('The input was not a valid JSON object, so nothing ran. Send the call again.');
    const runsUnasked: RunsUnasked = async (input, access) =>
      !(await options.hooks.wouldScreen({ tool: name, input, access })) &&
      gate.allows({ tool: name, input, access }, signal);
    const prepare = async (input: unknown): Promise<PreparedCall> => {
      const ready = await toolbox.prepare(name, input, runsUnasked);
      show({ subject: ready.subject, path: ready.path, line: ready.line });
      return ready;
    };
    const prepareAgain = async (): Promise<void> => void (asked.prepared = await prepare(asked.input));
    const asked = { ...call, prepared: await prepare(call.input), prepareAgain };
    hooked = options.hooks.around(asked, prepare, signal);
    const clearance = (await hooked.before()) ?? (await gate.clear(asked, signal));
    if (!clearance.go) return finish(clearance.message, { state: 'refused', brief: clearance.brief, text: '' });

    const { prepared } = asked;
    await hooked.starting();
    show({ state: 'running' });
    const onDisk = worksOnDisk(prepared.access);
    if (onDisk && options.saveBeforeCommands()) {
      await files.saveUnsaved((path) => journal.state.seen.has(path));
    }
    const run = (): Promise<ToolOutcome> =>
      options.checkpoints.run(prepared, {
        callId: id,
        signal,
        onOutput: (text) => journal.emit({ type: 'append', id, text }),
        seenHash: (path) => journal.state.seen.get(path),
        unreadOf: (path) => journal.state.unread.get(path) ?? [],
        mayReveal: clearance.mayReveal,
      });
    const outcome = await (onDisk ? options.fileWatch.ascribe(run) : run());
    const { content, failed, brief, shown, card, sources, edits, seen } = outcome;
    const edited = edits && (await review.submit(edits, { itemId: id, stage: clearance.stage }));
    for (const { path, text, unread } of [seen ?? []].flat())
      journal.record({ type: 'seen', path, hash: hashOf(text), unread });
    const replaced = await hooked.after(outcome, clearance.stage !== undefined);
    if (!edited)
      return finish(replaced ?? content, { state: failed ? 'failed' : 'done', brief, text: shown, card, sources });
    const report = [edited.report, typeof content === 'string' && content].filter(Boolean).join('\n');
    return finish(replaced ?? report, {
      state: 'done',
      diffs: edited.diffs,
      staged: clearance.stage && true,
      text: '',
    });
  } catch (error) {
    await hooked?.failed(messageOf(error));
    if (!signal.aborted) return finish(messageOf(error) || 'The call failed.', { state: 'failed' });
    return finish('Stopped by the user before it finished.', { state: 'refused', brief: 'stopped', text: '' });
  }
}
