export const ANTHROPIC_URL = 'https://api.anthropic.com';

/** A server, and the one credential that it may be sent. */
export interface Connection {
  baseUrl: string;
  credential: { apiKey: string } | { authToken: string };
  headers?: Record<string, string>;
}

/** Reads the `Name: Value` lines of `ANTHROPIC_CUSTOM_HEADERS`. */
export function headersFrom(env: NodeJS.ProcessEnv): Record<string, string> {
  const lines = [...(env.ANTHROPIC_CUSTOM_HEADERS ?? '').matchAll(/^([^:\n]*):(.*)$/gm)];
  return Object.fromEntries(lines.map(([, name = '', value = '']) => [name.trim(), value.trim()]));
}

export function sameAddress(first: string, second: string): boolean {
  const normalized = (url: string): string => (URL.canParse(url) ? new URL(url).href.replace(/\/+$/, '') : url);
  return normalized(first) === normalized(second);
}

export function baseUrlFrom(env: NodeJS.ProcessEnv): string {
  return env.ANTHROPIC_BASE_URL?.trim() || ANTHROPIC_URL;
}

export function connectionFrom(env: NodeJS.ProcessEnv): Connection | undefined {
  const apiKey = env.ANTHROPIC_API_KEY?.trim();
  const authToken = env.ANTHROPIC_AUTH_TOKEN?.trim();
  const credential = apiKey ? { apiKey } : authToken ? { authToken } : undefined;
  return credential && { baseUrl: baseUrlFrom(env), credential, headers: headersFrom(env) };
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
