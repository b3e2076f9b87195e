import type Anthropic from '@anthropic-ai/sdk';
import { modelInfo } from '../../../protocol/models';
import type { Dialect } from '../anthropic';
import { parametersOf } from '../body';
import { ModelError } from '../model';

export function missing(what: string): never {
  throw new ModelError(what, 'credentials');
}

/** `cloudId` gives the cloud's name for one of Claude's ids. Any other id is the user's, and goes as it is. */
export function cloudDialect(env: NodeJS.ProcessEnv, cloudId = (id: string): string => id): Dialect {
  return (request) => {
    const asked = modelInfo(request.model);
    const pinned = asked.alias && env[`ANTHROPIC_DEFAULT_${asked.alias.toUpperCase()}_MODEL`];
    const info = pinned ? modelInfo(pinned) : asked;
    const { cache_control: cache, messages, ...rest } = parametersOf(request, info);
    const model = info.id.startsWith('claude-') ? cloudId(info.id) : info.id;
    return { info, body: { ...rest, model, messages: cache ? withBreakpoint(messages, cache) : messages } };
  };
}

/** Not every cloud takes `cache_control` at the top level, so the last block carries it. */
function withBreakpoint(
  messages: Anthropic.MessageParam[],
  cache_control: Anthropic.CacheControlEphemeral,
): Anthropic.MessageParam[] {
  const last = messages.at(-1);
  if (last?.role !== 'user' || typeof last.content === 'string') return messages;
  const content = last.content.map((block, index, all) =>
    index < all.length - 1 ? block : { ...block, cache_control },
  );
  return messages.with(-1, { ...last, content });
}
