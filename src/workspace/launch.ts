import { execFile, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { bashOf } from './programs';

/** A shell that has been started. It may end or fail before anyone waits for it. */
export interface Launched {
  child: ChildProcessWithoutNullStreams;
  /** An exit status, the name of a signal, or why it did not start. */
  exit: Promise<number | string | Error>;
  /** Whether its stderr carries its last directory, and not output. */
  reportsDirectory: boolean;
}

const IS_WINDOWS = process.platform === 'win32';

/** The descriptor closes when Redline dies, however suddenly, upon which this ends the whole group. */
const watchdog = (descriptor: number): string => `{ read -r -u ${descriptor}; kill -KILL 0; } >/dev/null 2>&1`;
/** Node hands over a socket, which Linux will not open as /dev/stdout or /dev/stderr, so a pipe goes between. */
const RELAY = 'command -p cat <&0';
const AWAIT_COMMAND = `IFS= read -r -d '' REDLINE_FOLDER && IFS= read -r -d '' REDLINE_COMMAND || exit`;
const REPORT_DIRECTORY = `{ printf '\\0'; pwd ${IS_WINDOWS ? '-W' : '-P'} && printf '\\0'; } >&197 || :`;
// Neither helper is the shell's child, so `wait` ignores them. Scripts do not use descriptors as high as these.
const SET_UP = IS_WINDOWS
  ? ['exec 196<&0 197>&2 2>&1', AWAIT_COMMAND, `(${watchdog(196)} &)`]
  : ['exec 197>&2', "trap '' TERM", `exec > >(${watchdog(197)} & ${RELAY} &) 2>&1`, 'trap - TERM', AWAIT_COMMAND];
// One line, so that bash numbers the command's lines from 1.
const WRAPPER = [
  ...SET_UP,
  'exec </dev/null',
  'cd -- "$REDLINE_FOLDER" || exit',
  'set -- "$REDLINE_COMMAND"',
  'unset OLDPWD REDLINE_FOLDER REDLINE_COMMAND',
  'SECONDS=0',
  `trap '{ ${REPORT_DIRECTORY.replaceAll("'", '"')}; } 2>/dev/null' EXIT`,
  'eval "set --; $1"',
  // The command may have replaced the trap with its own.
  `{ set -- $?; set +x; ${REPORT_DIRECTORY}; } 2>/dev/null`,
  'exit $1',
].join('; ');

// The command comes in a variable, where no quoting can alter it.
const POWERSHELL_WRAPPER = [
  '$OutputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new()',
  "$ProgressPreference = 'SilentlyContinue'",
  '$global:redlineOk = $true',
  "& ([scriptblock]::Create($env:REDLINE_POWERSHELL + [char]10 + [char]10 + '$global:redlineOk = $?')) | Out-Default",
  'if (-not $?) { exit 1 }',
  'if (-not $global:redlineOk) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }',
].join('; ');
const POWERSHELL_FLAGS = ['-NoLogo', '-NoProfile', '-NonInteractive', '-Command', POWERSHELL_WRAPPER];

/** A bash that sets itself up, and then waits for `hand`. */
export function launchBash(cwd: string, env: NodeJS.ProcessEnv): Launched {
  // --norc, because bash reads ~/.bashrc when it finds a socket for its input or sees SSH_CLIENT.
  return { ...launch(bashOf(env), ['--norc', '-c', WRAPPER, 'bash'], cwd, env), reportsDirectory: true };
}

/** What a short command prints, however it ends. Nothing if that is long, slow to come, or not UTF-8. */
export function briefOutput(command: string, cwd: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const options = { cwd, env, timeout: 3000, maxBuffer: 200_000, windowsHide: true };
  return new Promise((resolve) => {
    const child = execFile(bashOf(env), ['--norc', '-c', command], options, (error, output) =>
      resolve((error && typeof error.code !== 'number') || output.includes('\ufffd') ? undefined : output),
    );
    child.stdin?.end();
  });
}

export function hand(bash: Launched, directory: string, command: string): Launched {
  bash.child.stdin.write(`${directory}\0${command}\0`);
  return bash;
}

/** Outside Windows it runs under bash, whose watchdog it needs. */
export function launchPowerShell(program: string, command: string, cwd: string, given: NodeJS.ProcessEnv): Launched {
  const env = { ...given, REDLINE_POWERSHELL: command };
  if (!IS_WINDOWS) {
    const words = [program, ...POWERSHELL_FLAGS].map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
    return hand(launchBash(cwd, env), cwd, `exec ${words.join(' ')}`);
  }
  const launched = launch(program, POWERSHELL_FLAGS, cwd, env);
  launched.child.stdin.end();
  return launched;
}

function launch(program: string, words: string[], cwd: string, env: NodeJS.ProcessEnv): Launched {
  const child = spawn(program, words, { cwd, env, detached: !IS_WINDOWS, windowsHide: true });
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream.on('error', () => {});
  const exit = new Promise<number | string | Error>((resolve) => {
    child.once('exit', (code, signal) => resolve(code ?? String(signal)));
    child.once('error', (cause) =>
      resolve(new Error(`Could not start ${program}. Install it, or put it on the PATH.`, { cause })),
    );
  });
  return { child, exit, reportsDirectory: false };
}
