import * as vscode from 'vscode';
import * as z from 'zod';
import type { Tuning } from '../../agent/tuning';

const SCHEMAS: Record<Exclude<keyof Tuning, 'appendedPrompt' | 'atLimit' | 'hasBudget'>, z.ZodType> = {
  compactAtPercent: z.number().min(10).max(100),
  spendingCapUsd: z.number().nonnegative(),
  cacheLifetime: z.enum(['5m', '1h']),
};

/** Every step asks several times, and the editor copies its configuration for each answer, so this keeps the last. */
export function watchTuning(subscriptions: vscode.Disposable[]): () => Partial<Tuning> {
  let known: Partial<Tuning> | undefined;
  subscriptions.push(vscode.workspace.onDidChangeConfiguration(() => (known = undefined)));
  return () => (known ??= userTuning());
}

/** Only what the user has set, so that the environment's defaults hold otherwise. */
function userTuning(): Partial<Tuning> {
  const settings = vscode.workspace.getConfiguration('redline');
  const given = Object.entries(SCHEMAS).flatMap(([key, schema]) => {
    const value = settings.inspect(key)?.globalValue;
    if (value === undefined) return [];
    if (schema.safeParse(value).success) return [[key, value] as const];
    throw new Error(`The setting redline.${key} cannot be ${JSON.stringify(value)}. Correct it in the settings.`);
  });
  return Object.fromEntries(given);
}
