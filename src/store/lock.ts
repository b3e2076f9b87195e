import { randomUUID } from 'node:crypto';
import fs from 'node:fs';

/** Marks the one writer of a log. It lapses when its process dies. */
export class WriterLock {
  private readonly token = `${process.pid} ${randomUUID()}`;

  constructor(private readonly file: string) {}

  /** Whether somebody else holds it and still lives. */
  get heldElsewhere(): boolean {
    const holder = this.holder();
    return holder !== undefined && holder !== this.token && isAlive(Number.parseInt(holder));
  }

  get held(): boolean {
    return this.holder() === this.token;
  }

  /** Two that take it at once are told apart at their next write, which checks `held`. */
  take(): void {
    fs.writeFileSync(this.file, this.token, { mode: 0o600 });
  }

  release(): void {
    if (this.held) fs.rmSync(this.file, { force: true });
  }

  private holder(): string | undefined {
    return fs.existsSync(this.file) ? fs.readFileSync(this.file, 'utf8') : undefined;
  }
}

export function isAlive(pid: number): boolean {
  try {
    return pid > 0 && process.kill(pid, 0);
  } catch {
    return false;
  }
}
