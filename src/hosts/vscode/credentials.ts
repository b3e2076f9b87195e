import { addressProblem, baseUrlFrom, connectionFrom, type Connection } from '../../agent/model/connection';

/** The part of VS Code's SecretStorage that is used. */
export interface Secrets {
  get(name: string): PromiseLike<string | undefined>;
  store(name: string, value: string): PromiseLike<void>;
  delete(name: string): PromiseLike<void>;
}

/** Decides which key goes to which server. A key goes only to the server that it was given for. */
export class Credentials {
  constructor(
    private readonly secrets: Secrets,
    private readonly env: NodeJS.ProcessEnv,
    private readonly configuredUrl: () => string,
  ) {}

  /** Where requests go. Throws if that is no address. */
  baseUrl(): string {
    const baseUrl = this.configuredUrl().trim() || baseUrlFrom(this.env);
    const problem = addressProblem(baseUrl);
    if (problem) throw new Error(problem);
    return baseUrl;
  }

  /** A stored key wins, so that a wrong one in the environment can be replaced without a restart. */
  async connection(): Promise<Connection | undefined> {
    const baseUrl = this.baseUrl();
    const apiKey = await this.secrets.get(secretName(baseUrl));
    if (apiKey) return { baseUrl, credential: { apiKey } };
    const inherited = connectionFrom(this.env);
    return inherited && normalized(inherited.baseUrl) === normalized(baseUrl) ? inherited : undefined;
  }

  async store(baseUrl: string, apiKey: string): Promise<void> {
    await this.secrets.store(secretName(baseUrl), apiKey);
  }

  /** Says whether there was a key to remove. */
  async remove(baseUrl: string): Promise<boolean> {
    const existed = (await this.secrets.get(secretName(baseUrl))) !== undefined;
    await this.secrets.delete(secretName(baseUrl));
    return existed;
  }
}

function secretName(baseUrl: string): string {
  return `apiKey:${new URL(baseUrl).origin}`;
}

function normalized(url: string): string {
  return URL.canParse(url) ? new URL(url).href.replace(/\/+$/, '') : url;
}
