import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const LOOPBACK_NAMES = ['localhost', '127.0.0.1', '[::1]'];

/** Who may talk to the server. The token is never a cookie, which other servers on this machine would be sent too. */
export class Guard {
  readonly token = randomBytes(24).toString('base64url');

  constructor(private readonly allowedHosts: string[]) {}

  /** The Host check stops a page that has pointed its own name at this machine; any port will do, for SSH's sake. */
  admits({ headers: { host = '', origin } }: IncomingMessage): boolean {
    const asked = urlOf(`http://${host}`);
    if (!asked || ![...LOOPBACK_NAMES, ...this.allowedHosts].includes(asked.hostname)) return false;
    if (origin === undefined) return true;
    const from = urlOf(origin);
    return from !== undefined && (from.host === asked.host || this.allowedHosts.includes(from.hostname));
  }

  accepts(token: string | undefined): boolean {
    const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
    return timingSafeEqual(digest(token ?? ''), digest(this.token));
  }
}

function urlOf(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}
