import type { Rule } from '../../context/settings/rules';

/**
 * How much it takes to get past a concern, the most first:
 * - `forbidden`: nothing does.
 * - `always`: a person, in every mode.
 * - `guarded`: a person, or bypass mode.
 * - `ordinary`: also auto mode's classifier.
 */
const WEIGHTS = ['forbidden', 'always', 'guarded', 'ordinary'] as const;
type Weight = (typeof WEIGHTS)[number];

/** One reason not to simply run a call. */
export interface Concern {
  weight: Weight;
  reason: string;
  /** An allow rule that would settle it. */
  rule?: string;
}

export function forbidden(reason: string): Concern {
  return { weight: 'forbidden', reason };
}

/** Looks for a deny rule, then for an ask rule. */
export function restriction(find: (verdict: 'deny' | 'ask') => Rule | undefined): Concern | undefined {
  const rule = find('deny') ?? find('ask');
  if (!rule) return undefined;
  if (rule.standIn) return { weight: 'always', reason: `${rule.file || 'A flag'} has rules that could not be read.` };
  const source = rule.file ? `in ${rule.file}` : 'on the command line';
  return rule.verdict === 'deny'
    ? forbidden(`The rule ${rule.text} ${source} forbids this.`)
    : { weight: 'always', reason: `The rule ${rule.text} ${source} asks for approval.` };
}

export function weightiest(concerns: (Concern | undefined)[]): Concern | undefined {
  return WEIGHTS.flatMap((weight) => concerns.find((concern) => concern?.weight === weight) ?? [])[0];
}
