import type { Inputs } from './inputs';
import type { Page, Terminal } from './hosts';

/** The model's last words in every job. */
export const DONE = 'The job is done.';

export interface Job {
  files?: Record<string, unknown>;
  homeFiles?: Record<string, unknown>;
  settings?: object;
  /** Commits the files first. */
  git?: boolean;
  /** Served on loopback, at the address that `script` is given. */
  webPage?: string;
  /** A transcript of Claude Code's to go on with. With `imported`, that was done once before the clock starts. */
  earlier?: { transcript: string; imported?: boolean };
  prompt?: string;
  /** A file that is dropped on the panel before the message is sent. */
  dropped?: { name: string; bytes: Uint8Array };
  /** Edits wait for review, and the host accepts them all. */
  staged?: boolean;
  /** The fake's steps before `DONE`. */
  script?: unknown[] | ((pageUrl: string) => unknown[]);
  /** What the user does after the turn, in the hosts that have a way to. */
  afterwards?: { serve?: (page: Page) => Promise<unknown>; terminal?: (terminal: Terminal) => Promise<unknown> };
  /** What the model must have been sent, or the run does not count. */
  sent?: RegExp;
  /** What a file must hold at the end. */
  holds?: [name: string, text: RegExp];
  /** A call is meant to fail. */
  fails?: boolean;
}

export interface Feature {
  name: string;
  usual: number;
  unit: string;
  job: (size: number, inputs: Inputs) => Job | Promise<Job>;
}
