import { EFFORTS, type Effort } from '../../protocol/models';

const FORMATS = ['text', 'json', 'stream-json'] as const;

export const RUN_FLAGS = {
  effort: { type: 'string' },
  'append-system-prompt': { type: 'string' },
  'output-format': { type: 'string' },
  'max-turns': { type: 'string' },
  'max-budget-usd': { type: 'string' },
  verbose: { type: 'boolean' },
} as const;

export const RUN_USAGE = `  --output-format <format>  With -p: ${FORMATS.join(', ')}
  --verbose                 With -p and json: every message, not the result alone
  --max-turns <number>      With -p: stop after this many replies of the model
  --max-budget-usd <amount> With -p: stop once the run has cost this much
  --append-system-prompt <text>
                            Add to the system prompt
  --effort <level>          ${EFFORTS.join(', ')}`;

export interface RunOptions {
  format: (typeof FORMATS)[number];
  verbose: boolean;
  maxTurns: number;
  maxBudgetUsd: number;
  effort?: Effort;
  appendedPrompt?: string;
}

type Given = { [Flag in Exclude<keyof typeof RUN_FLAGS, 'verbose'>]?: string } & { verbose?: boolean; print: boolean };

export function runOptions(given: Given): RunOptions {
  for (const flag of ['output-format', 'max-turns', 'max-budget-usd'] as const)
    if (given[flag] !== undefined && !given.print) throw new Error(`--${flag} needs -p.`);
  const oneOf = <Value>(flag: 'effort' | 'output-format', values: readonly Value[]): Value | undefined => {
    const value = values.find((each) => each === given[flag]);
    if (given[flag] === value) return value;
    throw new Error(`--${flag} takes ${values.join(', ')}; not "${given[flag]}".`);
  };
  const limit = (flag: 'max-turns' | 'max-budget-usd', shape: RegExp, kind: string): number => {
    const text = given[flag];
    if (text === undefined) return Infinity;
    if (shape.test(text) && Number(text) > 0) return Number(text);
    throw new Error(`--${flag} takes ${kind} above 0; not "${text}".`);
  };
  return {
    format: oneOf('output-format', FORMATS) ?? 'text',
    verbose: given.verbose ?? false,
    maxTurns: limit('max-turns', /^\d+$/, 'a whole number'),
    maxBudgetUsd: limit('max-budget-usd', /^\d*\.?\d+$/, 'an amount'),
    effort: oneOf('effort', EFFORTS),
    appendedPrompt: given['append-system-prompt'],
  };
}
