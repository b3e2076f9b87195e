/** In the order of the picker. A conversation offers those in `status.modes`. */
export const MODES = ['default', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'] as const;
export type Mode = (typeof MODES)[number];

export const MODE_LABELS: Record<Mode, { name: string; meaning: string }> = {
  default: { name: 'Manual', meaning: 'Edits wait for your review; commands ask first' },
  acceptEdits: { name: 'Accept edits', meaning: 'Edits apply at once; commands ask first' },
  plan: { name: 'Plan', meaning: 'Explores and proposes a plan; changes nothing' },
  auto: { name: 'Auto', meaning: 'Edits apply at once; a second model judges commands' },
  dontAsk: { name: "Don't ask", meaning: 'Whatever would ask is denied' },
  bypassPermissions: { name: 'Bypass', meaning: 'Everything runs that no rule stops' },
};

export function modeNamed(name: string): Mode | undefined {
  return name === 'ask' || name === 'manual' ? 'default' : MODES.find((mode) => mode === name);
}

/** Shift+Tab's next stop. Passing through bypass would run a waiting call, so it can only be picked. */
export function modeAfter(current: Mode, offered: readonly Mode[]): Mode {
  const cycle: Mode[] = offered.filter((mode) => mode !== 'dontAsk' && mode !== 'bypassPermissions');
  return cycle[cycle.indexOf(current) + 1] ?? 'default';
}
