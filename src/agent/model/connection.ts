export const ANTHROPIC_URL = 'https://api.anthropic.com';

/** A server, and the one credential that it may be sent. */
export interface Connection {
  baseUrl: string;
  credential: { apiKey: string } | { authToken: string };
}

export function baseUrlFrom(env: NodeJS.ProcessEnv): string {
  return env.ANTHROPIC_BASE_URL?.trim() || ANTHROPIC_URL;
}

export function connectionFrom(env: NodeJS.ProcessEnv): Connection | undefined {
  const apiKey = env.ANTHROPIC_API_KEY?.trim();
  const authToken = env.ANTHROPIC_AUTH_TOKEN?.trim();
  const credential = apiKey ? { apiKey } : authToken ? { authToken } : undefined;
  return credential && { baseUrl: baseUrlFrom(env), credential };
}

/** Why this connection cannot work. The HTTP layer's own complaint would quote the credential. */
export function connectionProblem({ baseUrl, credential }: Connection): string | undefined {
  const problem = addressProblem(baseUrl);
  if (problem) return problem;
  if (!/^[\x21-\x7e]+$/.test(Object.values(credential).join(''))) {
    return 'The API key holds a space, a line break or another character that no key has. Copy it again.';
  }
  return undefined;
}

export function addressProblem(baseUrl: string): string | undefined {
  if (!/^https?:\/\//i.test(baseUrl) || !URL.canParse(baseUrl)) {
    return `The server's address must be a URL that starts with https:// or http://, not "${baseUrl}".`;
  }
  return undefined;
}
