import type { Inspection } from '../../protocol/inspection';
import type { Entry, Fact } from '../../store/entries';
import { currentBranch } from '../../store/log';
import { SYSTEM_PROMPT } from '../loop/system-prompt';
import type { TurnOptions } from '../loop/turn';
import { costsOf } from './costs';
import { piecesOf } from './pieces';

export interface Inspected {
  inspection: Inspection;
  /** By the id of each item. They stay on this side until one is opened. */
  texts: Map<string, string>;
}

/** Works from the log when asked, so a conversation that nobody inspects pays nothing for it. */
export async function inspect(options: TurnOptions): Promise<Inspected> {
  const { journal, tuning } = options;
  const entries = journal.state.prefix ? currentBranch(await journal.log.everyEntry()).branch : await preview(options);
  const texts = new Map<string, string>();
  const items = piecesOf(entries).map(({ text, ...item }) => {
    texts.set(item.id, text);
    return item;
  });
  const { costUsd } = journal.state;
  return {
    texts,
    inspection: { conversationId: journal.id, items, costUsd, ...costsOf(entries, tuning().cacheLifetime) },
  };
}

/** What a first message would bring with it. */
async function preview({ toolbox, gatherContext }: TurnOptions): Promise<Entry[]> {
  const gathered = await gatherContext({ attachments: [], afterUser: true });
  const facts: Fact[] = [
    { type: 'prefix', system: SYSTEM_PROMPT, tools: toolbox.definitions() },
    { type: 'context', items: [...toolbox.contextItems(), ...gathered] },
  ];
  return facts.map((fact) => ({ ...fact, id: '', parentId: null, at: 0 }));
}
