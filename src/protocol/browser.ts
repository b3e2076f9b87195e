import type { PanelEvent } from './events';

/** A page's first message. `page` is new at each load, and stays the same when the page reconnects. */
export interface Hello {
  token: string;
  page: string;
  conversationId?: string;
}

/** Commands are numbered, so that one sent again after a reconnection is carried out once. */
export interface NumberedCommand {
  number: number;
  command: unknown;
}

/** `received` is the number of the last command that arrived. With nothing else, it is a heartbeat. */
export interface Delivery {
  received: number;
  events?: PanelEvent[];
  /** A file for the browser to save. */
  download?: { name: string; text: string };
}

export const HEARTBEAT_MS = 15_000;
/** The code that a socket is closed with when its token is wrong. */
export const WRONG_TOKEN = 4401;
