import { spawn } from 'node:child_process';
import fs from 'node:fs/promises';

/** Ends a process that was started detached, and everything that it started. */
export function killGroup(pid: number | undefined, signal: NodeJS.Signals = 'SIGKILL'): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    spawn('taskkill', ['/F', '/T', '/PID', String(pid)], { stdio: 'ignore', windowsHide: true }).on('error', () => {});
  } else {
    signalIfAlive(-pid, signal);
  }
}

/** Ends processes that left their group (`setsid`, a daemon) but still carry our variable. Only Linux shows them. */
export async function killTagged(variable: string): Promise<void> {
  const pids = (await fs.readdir('/proc').catch((): string[] => [])).filter((name) => /^\d+$/.test(name));
  for (const pid of pids) {
    const environment = await fs.readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '');
    if (environment.split('\0').includes(variable)) signalIfAlive(Number(pid), 'SIGKILL');
  }
}

function signalIfAlive(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended.
  }
}
