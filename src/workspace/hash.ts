import { createHash } from 'node:crypto';

/** Short, and for telling texts apart only: it would not withstand a forger. */
export function hashOf(text: string): string {
  return createHash('sha1').update(text).digest('base64url').slice(0, 16);
}
