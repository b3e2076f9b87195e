import type { Denial } from '../protocol/permissions';

/** A `callKey` is the same for two calls that would do the same. */
export type PermissionFact =
  /** Allow rules and folders that hold for this conversation. */
  | { type: 'granted'; rules?: string[]; directories?: string[] }
  | { type: 'denied'; denial: Denial; callKey: string }
  /** The user approved a denied call by hand. That holds for one call in this turn. */
  | { type: 'retryApproved' | 'retryUsed'; callKey: string }
  /** Auto mode's classifier was asked. */
  | { type: 'judged'; blocked: boolean }
  | { type: 'autoResumed' };
