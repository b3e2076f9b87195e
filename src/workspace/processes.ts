import { spawn } from 'node:child_process';
import path from 'node:path';

/** Ends a process that was started detached, and everything that it started. */
export function killGroup(pid: number | undefined, signal: NodeJS.Signals = 'SIGKILL'): void {
  if (pid === undefined) return;
  if (process.platform === 'win32') {
    const taskkill = path.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    spawn(taskkill, ['/F', '/T', '/PID', String(pid)], { stdio: 'ignore', windowsHide: true }).on('error', () => {});
  } else {
    signalIfAlive(-pid, signal);
  }
}

const SWEEP = `read -r _
for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do pid=\${file#/proc/}; kill -KILL "\${pid%/environ}"; done`;

/**
 * Processes that left their group (`setsid`, a daemon) still carry our variable, though only Linux shows it. They are
 * ended when the function given back is called, or when Redline dies: a process of its own waits for either.
 */
export function watchTagged(variable: string, env: NodeJS.ProcessEnv): () => Promise<void> {
  if (process.platform !== 'linux') return () => Promise.resolve();
  const watcher = spawn('/bin/sh', ['-c', SWEEP, 'sh', variable], {
    cwd: '/',
    env: { PATH: env.PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const ended = new Promise((resolve) => watcher.once('exit', resolve).once('error', resolve));
  return async () => {
    watcher.stdin.destroy();
    await ended;
  };
}

function signalIfAlive(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It has ended.
  }
}
