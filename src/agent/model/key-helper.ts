import { userHome } from '../../store/home';
import { outputOf } from '../../workspace/output-of';
import { ModelError } from './model';

const USUAL_LIFETIME_MS = 300_000;
const TIMEOUT_MS = 60_000;

/** Runs `apiKeyHelper`, and keeps its key for a while. */
export class KeyHelper {
  private held?: { command: string; until: number; key: Promise<string> };

  key(command: string, env: NodeJS.ProcessEnv): Promise<string> {
    if (this.held?.command === command && Date.now() < this.held.until) return this.held.key;
    const key = this.run(command, env);
    const lifetime = Number(env.CLAUDE_CODE_API_KEY_HELPER_TTL_MS) || USUAL_LIFETIME_MS;
    this.held = { command, until: Date.now() + lifetime, key };
    return key;
  }

  forget(): void {
    this.held = undefined;
  }

  private async run(command: string, env: NodeJS.ProcessEnv): Promise<string> {
    // Not in the workspace, where a relative path would run the repository's program.
    const { output, failure } = await outputOf(command, { cwd: userHome(env), env, timeout: TIMEOUT_MS });
    if (!failure && output.trim()) return output.trim();
    this.forget();
    throw new ModelError(`apiKeyHelper gave no key: ${failure ?? 'it printed nothing'}.`, 'credentials');
  }
}
