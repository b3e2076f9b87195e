import type { Effort } from '../protocol/models';
import type { Mode } from '../protocol/modes';

/** One state of a file: its mode in octal, a colon, and the id of its bytes. `null` is a file that is not there. */
export type Version = string | null;

/** One change that the agent made to one file. */
export interface Touch {
  path: string;
  before: Version;
  after: Version;
  movedFrom?: string;
  /** The folder, empty until then, in or under which this file was created. */
  emptyFolder?: string;
}

/** The disk has no branches, so these count in the order of the log's lines, whatever their parents. */
export interface TouchedFact {
  type: 'touched';
  touches: Touch[];
  /** The user had not seen these changes when they were made. */
  unreviewed?: boolean;
  command?: string;
  /** What the command may have changed without a record. */
  gaps?: string[];
}

/** The first entry after a rewind, with what a conversation keeps wherever it goes. */
export interface RewoundFact {
  type: 'rewound';
  costUsd: number;
  costAtLastCap: number;
  preferences: { mode: Mode; model: string; effort?: Effort };
  /** Absent when this entry itself undoes a rewind. */
  wayBack?: WayBack;
}

export interface WayBack {
  /** The last entry before the rewind. */
  entryId: string;
  files: boolean;
  summary: string;
}
