import { escapedForPattern } from './wording';

export interface HistoryEntry {
  id: string;
  title: string;
  /** Empty when the log does not say. */
  folder: string;
  file: string;
  updatedAt: number;
  /** Absent for this project's. A folder that is `gone` may have been moved here. */
  away?: 'elsewhere' | 'gone';
  /** Not Redline's own: it continues as a copy. */
  fromClaudeCode?: boolean;
  /** Why the log cannot be read in full. */
  problem?: string;
}

export interface Hit {
  id: string;
  excerpt: string;
}

export interface HistoryState {
  /** Absent until it has been asked for. */
  history?: HistoryEntry[];
  /** The newest conversations whose messages hold `query`. */
  found?: { query: string; hits: Hit[]; more: boolean };
  /** By id, the conversations of this window that are in a turn. */
  activity?: Record<string, 'working' | 'waiting'>;
  /** Why the last action on the list failed. */
  historyProblem?: string | null;
}

export const MAX_QUERY_CHARACTERS = 500;
const CHARACTERS_BEFORE = 24;
const EXCERPT_CHARACTERS = 160;

/** Finds the text as typed, in any case. */
export function patternOf(query: string, flags = ''): RegExp {
  return new RegExp(escapedForPattern(query), `iu${flags}`);
}

/** One line of `text` around the place `at`. */
export function excerptOf(text: string, at: number): string {
  const start = Math.max(0, at - CHARACTERS_BEFORE);
  return (start > 0 ? '…' : '') + text.slice(start, start + EXCERPT_CHARACTERS).replace(/\s+/g, ' ');
}
