import { MODELS } from '../../protocol/models';
import { ModelError, type Model, type Offer } from './model';

/** The provider's model for `wanted`. A name that is not one of Claude's was typed by the user, and stays. */
export function availableModel(wanted: string, { models, standIn }: Offer): string {
  if (!models || models.some(({ id }) => id === wanted) || !MODELS.some(({ id }) => id === wanted)) return wanted;
  // Such as anthropic/claude-opus-5.6.
  const same = models.find(({ id }) => id.replace(/^.*\//, '').replaceAll('.', '-') === wanted);
  const found = same?.id ?? standIn ?? models[0]?.id;
  if (!found) throw new ModelError('The provider lists no model. Add one there, or name one with /model.', 'rejected');
  return found;
}

/** Where a side request or a subagent asks for a Claude model that the provider lacks, the conversation's own answers. */
export function withStandIn(model: Model, ownModel: () => string): Model {
  const offer = async (): Promise<Offer> => {
    const given = (await model.offer?.()) ?? { provider: 'anthropic' };
    const own = ownModel();
    return given.models && availableModel(own, given) === own ? { ...given, standIn: own } : given;
  };
  return {
    offer,
    connect: () => model.connect?.(),
    warmUp: () => model.warmUp?.(),
    async stream(request, signal, onEvent) {
      const offered = await offer();
      const id = availableModel(request.model, offered);
      const info = offered.models?.find((listed) => listed.id === id);
      return model.stream({ ...request, model: id, info }, signal, onEvent);
    },
  };
}
