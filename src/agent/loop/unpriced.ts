import { modelInfo } from '../../protocol/models';
import type { Journal } from '../journal';
import { conversationRequest, type StepOptions } from './step';

/** By conversation, the model that its user was last warned about. */
const warned = new WeakMap<Journal, string>();

/** Before a request. A model with no known price costs nothing by our count, so no cap would ever stop it. */
export function checkPriced(options: StepOptions): void {
  const { journal, tuning } = options;
  const { spendingCapUsd, hasBudget } = tuning();
  if (!spendingCapUsd && !hasBudget) return;
  const { id, prices } = modelInfo(conversationRequest(options).model, journal.view.status.models);
  if (prices) return;
  const cause = `Redline knows no price for ${id}`;
  if (hasBudget) throw new Error(`${cause}, so it cannot keep to --max-budget-usd. Use --max-turns, or another model.`);
  if (warned.get(journal) === id) return;
  warned.set(journal, id);
  journal.notify('warning', `${cause}, so the spending cap will not stop it.`);
}
