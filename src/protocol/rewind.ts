export const REWIND_SCOPES = ['both', 'files', 'conversation'] as const;
export type RewindScope = (typeof REWIND_SCOPES)[number];

export interface RewindFile {
  path: string;
  label: string;
  /** Absent when nothing of the file can be put back. */
  action?: 'revert' | 'restore' | 'delete';
  /** What stays as it is, and why. */
  left?: string;
  /** The first line that stays. */
  line?: number;
}

/** What going back to just before a message would do. */
export interface RewindPreview {
  messageId: string;
  /** Those with something left come first. A long list is cut short. */
  files: RewindFile[];
  fileCount: number;
  /** Pending changes that were staged, refined or decided since, and go back too. */
  pending: string[];
  /** They ran since, and may have done more than change files. */
  commands: string[];
  /** What those commands may have changed without a record. */
  gaps: string[];
}

export const MAX_SCANNED_FILE_MB = 10;
