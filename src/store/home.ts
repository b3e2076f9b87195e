import os from 'node:os';
import path from 'node:path';

export function userHome(env: NodeJS.ProcessEnv): string {
  return (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || os.homedir();
}

export function redlineHomeIn(env: NodeJS.ProcessEnv): string {
  return path.resolve(env.REDLINE_HOME || path.join(userHome(env), '.redline'));
}
