import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { killGroup } from './processes';

const CREDENTIAL_VARIABLES = [
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_AUTH_TOKEN',
  'ANTHROPIC_CUSTOM_HEADERS',
  'ANTHROPIC_FOUNDRY_API_KEY',
  'AWS_BEARER_TOKEN_BEDROCK',
  'REDLINE_API_KEY',
];
const LOGIN_TIMEOUT_MS = 10_000;
const MARKER = '__REDLINE_ENVIRONMENT__';

export function withoutCredentials(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !CREDENTIAL_VARIABLES.includes(name)));
}

/**
 * The environment for commands: what the user's login shell sets up (nvm, pyenv) joined with the inherited one.
 * A terminal's own variables win, since the user may have changed them there; an editor's do not.
 */
export async function commandEnvironment(
  inherited: NodeJS.ProcessEnv,
  winner: 'inherited' | 'login',
): Promise<NodeJS.ProcessEnv> {
  const own = withoutCredentials(inherited);
  // The editor sets this for its extensions, and it would turn the user's own Electron app into plain Node.
  delete own.ELECTRON_RUN_AS_NODE;
  if (process.platform === 'win32') return own;
  const login = await loginEnvironment(own);
  const [first, second] = winner === 'login' ? [login, own] : [own, login];
  const folders = [first.PATH, second.PATH].flatMap((list) => list?.split(path.delimiter) ?? []);
  return withoutCredentials({ ...second, ...first, PATH: [...new Set(folders)].join(path.delimiter) });
}

/** Empty when the shell is missing, fails or hangs. */
async function loginEnvironment(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const shell = spawn(env.SHELL ?? '/bin/sh', ['-i', '-l', '-c', `printf ${MARKER}; env -0; printf ${MARKER}`], {
    cwd: env.HOME,
    env,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  let output = '';
  const complete = new Promise((resolve) => {
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      if (output.split(MARKER).length > 2) resolve(undefined);
    });
  });
  const closed = once(shell, 'close', { signal: AbortSignal.timeout(LOGIN_TIMEOUT_MS) });
  await Promise.race([complete, closed.catch(() => killGroup(shell.pid))]);
  shell.stdout.destroy();
  const pairs = (output.split(MARKER)[1] ?? '').split('\0').map((line) => /^([^=]+)=(.*)$/s.exec(line));
  const kept = pairs.filter((pair) => pair !== null).filter(([, name]) => !/^(PWD|OLDPWD|SHLVL|_)$/.test(name ?? ''));
  return Object.fromEntries(kept.map(([, name = '', value]) => [name, value]));
}
