/** What a user can set about how conversations run. */
export interface Tuning {
  /** The share of the context window at which the conversation is compacted. */
  compactAtPercent: number;
  /** The turn pauses each time that the conversation has spent this much more. */
  spendingCapUsd?: number;
  cacheLifetime: '5m' | '1h';
  /** The user's addition to the system prompt. */
  appendedPrompt?: string;
  /** Asked between steps. A limit of the host's own, which the host reports. */
  atLimit?: () => boolean;
  /** That limit is one of money, so a model with no known price is refused. */
  hasBudget?: boolean;
}

/** A careful review outlasts a five-minute cache; an unattended run does not pause. */
export function defaultTuning(env: NodeJS.ProcessEnv, interactive: boolean): Tuning {
  const percent = Number(env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE);
  return {
    compactAtPercent: percent > 0 && percent <= 100 ? percent : 80,
    cacheLifetime: interactive || env.ENABLE_PROMPT_CACHING_1H === '1' ? '1h' : '5m',
  };
}
