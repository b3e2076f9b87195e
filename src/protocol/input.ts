import type { Command } from './commands';

const MAX_MESSAGE_CHARACTERS = 2_000_000;

export function assertFitsMessage(text: string): void {
  if (text.length > MAX_MESSAGE_CHARACTERS) throw new Error('A message can hold at most 2 million characters.');
}

/** One row of the menu that `@` or `/` opens. */
export interface Suggestion {
  icon: string;
  label: string;
  detail: string;
  /** What replaces the word being typed. */
  text: string;
}

export const REPORTS = ['doctor', 'memory'] as const;
export type ReportName = (typeof REPORTS)[number];

export interface ReportRow {
  level: 'pass' | 'warning' | 'error' | 'file';
  title: string;
  detail: string;
  action?: { label: string; command: Command };
}

export type InputEvent =
  | { type: 'suggestions'; query: string; suggestions: Suggestion[] }
  | { type: 'report'; name: ReportName; rows: ReportRow[] };

export const MAX_ATTACHED_BYTES = 50 * 2 ** 20;

/** How a file, with or without `#10-20`, is written in a message. */
export function mentionOf(name: string): string {
  return /\s/.test(name) ? `@"${name}"` : `@${name}`;
}

/** For a character class: the letters and marks of Chinese, Japanese and Korean, which a name adjoins with no space. */
export const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}，：；！？（）`;
