export const MODES = ['default', 'acceptEdits'] as const;
export type Mode = (typeof MODES)[number];

export const MODE_LABELS: Record<Mode, { name: string; meaning: string }> = {
  default: { name: 'Manual', meaning: 'Edits wait for your review; commands ask first' },
  acceptEdits: { name: 'Accept edits', meaning: 'Edits apply at once; commands ask first' },
};
