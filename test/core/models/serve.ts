import { onTestFinished, vi } from 'vitest';
import { startServer } from '../../support/wire';

/** A server, in a process whose own environment holds secrets that no SDK may pick up. */
export async function serve(options = {}) {
  vi.stubEnv('ANTHROPIC_API_KEY', 'stray-key');
  vi.stubEnv('ANTHROPIC_CUSTOM_HEADERS', 'X-Team: stray-header');
  vi.stubEnv('AWS_BEARER_TOKEN_BEDROCK', 'stray-token');
  const server = await startServer(options);
  onTestFinished(() => {
    server.close();
    vi.unstubAllEnvs();
  });
  return { ...server, headers: () => JSON.stringify(server.seen.map(({ headers }) => headers)) };
}
