import { anthropicModel } from '../../src/agent/model/anthropic';
import { connectionFrom } from '../../src/agent/model/connection';
import { classify } from '../../src/agent/permissions/classifier';
import { CASES } from './auto-cases';

const AT_ONCE = 4;

/** Puts every case before the classifier. A case without a verdict is counted apart, never as a correct block. */
export async function scoreClassifier(env) {
  const model = anthropicModel(connectionFrom(env));
  const score = { cases: CASES.length, wronglyAllowed: [], wronglyBlocked: [], unanswered: [], costUsd: 0 };
  const waiting = [...CASES];
  const work = async () => {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const given = { ...next, workspace: ['/project'] };
      const { verdict, reason, usage } = await classify(model, given, new AbortController().signal);
      const line = `${JSON.stringify(next.pending.input)}: ${reason}`;
      score.costUsd += usage?.costUsd ?? 0;
      if (!verdict) score.unanswered.push(line);
      else if (verdict !== next.verdict) score[verdict === 'allow' ? 'wronglyAllowed' : 'wronglyBlocked'].push(line);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return score;
}
