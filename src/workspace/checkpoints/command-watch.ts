import { once } from 'node:events';
import path from 'node:path';
import type { Touch } from '../../store/checkpoints';
import { listed, messageOf } from '../../protocol/wording';
import type { Editor } from '../editor';
import { isInside, type Paths } from '../paths';
import { TooLargeError } from './baseline';
import type { Contents } from './contents';
import { OtherWriters } from './other-writers';
import { Scan, type Difference } from './scan';

export interface CommandEffects {
  touches: Touch[];
  gaps: string[];
}

/** How long a command waits for the scan before it. */
const PATIENCE_MS = 20_000;

/** Finds out what commands change in the workspace. It never fails a command: what it cannot see, it says. */
export class CommandWatch {
  private readonly closing = new AbortController();
  /** By root, the last scan that was asked for. */
  private readonly latest = new Map<string, Promise<unknown>>();
  /** By root, why another try would be no use. */
  private readonly hopeless = new Map<string, string>();

  constructor(
    private readonly contents: Contents,
    private readonly paths: Paths,
    private readonly editor: Editor,
  ) {}

  /** Gets each folder's first scan, the slow one, out of the way. */
  warmUp(): void {
    for (const root of this.paths.roots) if (!this.latest.has(root)) void this.scan(root).then(discard);
  }

  /** Whether a command that started now would have its changes under `root` recorded. */
  async canRecord(root: string, signal: AbortSignal): Promise<boolean> {
    const scan = await this.scanInTime(root, signal);
    discard(scan);
    return typeof scan !== 'string';
  }

  /** Call what this gives when the command has ended. */
  async begin(signal: AbortSignal): Promise<() => Promise<CommandEffects>> {
    const others = new OtherWriters(this.contents, this.editor);
    const roots = [...this.paths.roots];
    const scans = await Promise.all(roots.map((root) => this.scanInTime(root, signal)));
    others.commandStarts();
    return async () => {
      try {
        const results = await Promise.all(scans.map(differenceSince));
        const differences = results.filter((result) => typeof result !== 'string');
        // One root can lie inside another.
        const touches = new Map(differences.flatMap(({ touches }) => touches).map((touch) => [touch.path, touch]));
        const missed = [...new Set(differences.flatMap(({ missed }) => missed))].map((file) => this.paths.label(file));
        const gaps = results.flatMap((result, index) =>
          typeof result === 'string' ? `What commands changed in ${roots[index]} was not recorded: ${result}.` : [],
        );
        if (roots.length === 0) gaps.push('What commands changed was not recorded: no folder is open.');
        if (missed.length > 0)
          gaps.push(`Too large, too many or not scanned before, so not recorded: ${listed(missed)}.`);
        return { touches: [...touches.values()].flatMap((touch) => others.without(touch)), gaps };
      } finally {
        others.stop();
      }
    };
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.latest.values());
  }

  private async scanInTime(root: string, signal: AbortSignal): Promise<Scan | string> {
    const late = 'the scan before one took too long';
    if (signal.aborted) return late;
    const scanning = this.scan(root);
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), PATIENCE_MS);
    const givenUp = once(signal, 'abort', { signal: waiting.signal }).catch(() => {});
    const result = await Promise.race([scanning, givenUp.then(() => late)]);
    clearTimeout(timer);
    waiting.abort();
    if (result === late) void scanning.then(discard);
    return result;
  }

  /** Gives a scan, or the reason that there is none. */
  private scan(root: string): Promise<Scan | string> {
    const attempt = async (): Promise<Scan | string> => {
      if (isInside(root, this.paths.home) || path.dirname(root) === root) {
        return 'a home folder or a whole drive is never scanned';
      }
      return this.hopeless.get(root) ?? Scan.take(this.contents, root, this.closing.signal);
    };
    const scanning = (this.latest.get(root) ?? Promise.resolve()).then(attempt).catch((error: unknown) => {
      if (error instanceof TooLargeError || (error as ProcessError).killed) this.hopeless.set(root, reasonOf(error));
      return reasonOf(error);
    });
    this.latest.set(root, scanning);
    return scanning;
  }
}

type ProcessError = Error & { killed?: boolean; stderr?: Buffer };

function discard(scan: Scan | string): void {
  if (typeof scan !== 'string') scan.release();
}

async function differenceSince(scan: Scan | string): Promise<Difference | string> {
  if (typeof scan === 'string') return scan;
  return scan
    .difference()
    .catch(reasonOf)
    .finally(() => scan.release());
}

function reasonOf(error: unknown): string {
  const { killed, stderr } = error as ProcessError;
  return killed ? 'scanning it takes too long' : stderr?.toString().trim().split('\n').at(-1) || messageOf(error);
}
