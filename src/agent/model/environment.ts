import type { Settings } from '../../context/settings/settings';
import { ModelError } from './model';

const CONNECTING = /"(ANTHROPIC_|CLAUDE_CODE_USE_|REDLINE_PROVIDER|apiKeyHelper)/;

export function isOn(value: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(value?.trim() ?? '');
}

/** The environment for Redline's own requests. The user's and the administrator's settings count, a repository's never. */
export function ownEnvironment(inherited: NodeJS.ProcessEnv, settings: Settings): NodeJS.ProcessEnv {
  const own = settings.variables('own');
  if (Object.keys(own).length === 0) return inherited;
  // A token that was written down for a gateway must not lose to an inherited key.
  return { ...inherited, ...(own.ANTHROPIC_AUTH_TOKEN && { ANTHROPIC_API_KEY: undefined }), ...own };
}

/** Passing over a broken file that names a provider would send the conversation to another one. */
export function assertReadable({ sources }: Settings): void {
  const broken = sources.find(
    (source) => source.broken && !source.fromRepository && CONNECTING.test(JSON.stringify(source.values)),
  );
  if (broken)
    throw new ModelError(`${broken.file} says where requests go, and has an error. Fix it first.`, 'rejected');
}
