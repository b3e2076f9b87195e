import path from 'node:path';
import type { ClientOptions } from '@anthropic-ai/sdk/client';
import { userHome } from '../../store/home';
import { readDecoded } from '../../workspace/disk';
import { ModelError } from './model';

type Profile = NonNullable<ClientOptions['config']>;

/** The profile that Anthropic's tools saved. The SDK would look for it in the process's environment, not in `env`. */
export async function readProfile(env: NodeJS.ProcessEnv): Promise<Profile | undefined> {
  const usual = env.APPDATA
    ? path.join(env.APPDATA, 'Anthropic')
    : path.join(env.XDG_CONFIG_HOME || path.join(userHome(env), '.config'), 'anthropic');
  const folder = env.ANTHROPIC_CONFIG_DIR || usual;
  const name = env.ANTHROPIC_PROFILE || (await textOf(path.join(folder, 'active_config'))) || 'default';
  const file = path.join(folder, 'configs', `${name}.json`);
  const text = await textOf(file);
  if (text === undefined && !env.ANTHROPIC_PROFILE) return undefined;
  try {
    const profile = JSON.parse(text ?? '') as Profile;
    profile.authentication.credentials_path ??= path.join(folder, 'credentials', `${name}.json`);
    return profile;
  } catch {
    throw new ModelError(`The profile ${file} ${text === undefined ? 'does not exist' : 'is damaged'}.`, 'credentials');
  }
}

async function textOf(file: string): Promise<string | undefined> {
  return (await readDecoded(file))?.text.trim();
}
