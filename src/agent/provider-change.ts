import { DEFAULT_MODEL, modelInfo } from '../protocol/models';
import type { Journal } from './journal';
import type { Model, Offer } from './model/model';
import { availableModel } from './model/stand-in';

/** Below this, the system prompt and the tools leave little room for any work. */
const SMALL_CONTEXT_TOKENS = 16_000;

/** By conversation, the model that its user was last warned about. */
const warned = new WeakMap<Journal, string>();

interface Parts {
  journal: Journal;
  model: Model;
}

/** Shows the provider's models, and moves the conversation to one that it has. */
export async function showModels({ journal, model }: Parts): Promise<Offer | undefined> {
  const offer = await model.offer?.();
  if (!offer) return undefined;
  const { state } = journal;
  const { model: wanted, effort } = state.preferences;
  const before = journal.view.status.models;
  journal.setStatus({ models: offer.models ?? null });
  const isIn = (models: Offer['models'] | null): boolean => models?.some(({ id }) => id === wanted) ?? false;
  const isLeftOver = isIn(before) || (state.provider !== offer.provider && state.answeredBy === wanted);
  const isOffered = offer.models ? isIn(offer.models) : wanted.startsWith('claude-') && !modelInfo(wanted).noDeferral;
  const id = availableModel(isLeftOver && !isOffered ? DEFAULT_MODEL : wanted, offer);
  if (id !== wanted) journal.prefer({ type: 'model', model: id, effort });
  return offer;
}

/** Before a request. One provider cannot verify what another signed, so a change is logged as a repair. */
export async function followProvider(parts: Parts): Promise<void> {
  const provider = (await showModels(parts))?.provider;
  const { journal } = parts;
  warnOfSmallContext(journal);
  if (!provider || provider === journal.state.provider) return;
  journal.record({ type: 'repair', mediaIn: [], provider });
  if (journal.state.answeredBy)
    journal.notify('info', "The provider has changed, so the model's earlier thinking is left out from here on.");
}

/** Some servers cut a prompt that does not fit, and say nothing. */
function warnOfSmallContext(journal: Journal): void {
  const { id, contextTokens } = modelInfo(journal.state.preferences.model, journal.view.status.models);
  if (contextTokens >= SMALL_CONTEXT_TOKENS || warned.get(journal) === id) return;
  warned.set(journal, id);
  journal.notify(
    'warning',
    `${id} runs with a context of ${contextTokens} tokens, so it may not see all of a request. Give it 32,000 or more.`,
  );
}
