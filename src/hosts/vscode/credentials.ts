/** The part of VS Code's SecretStorage that is used. */
export interface Secrets {
  get(name: string): PromiseLike<string | undefined>;
  store(name: string, value: string): PromiseLike<void>;
  delete(name: string): PromiseLike<void>;
}

/** The keys that the user typed, each kept under the origin of the server that it was given for. */
export class Credentials {
  constructor(private readonly secrets: Secrets) {}

  get(baseUrl: string): PromiseLike<string | undefined> {
    return this.secrets.get(secretName(baseUrl));
  }

  async store(baseUrl: string, apiKey: string): Promise<void> {
    await this.secrets.store(secretName(baseUrl), apiKey);
  }

  /** Says whether there was a key to remove. */
  async remove(baseUrl: string): Promise<boolean> {
    const existed = (await this.get(baseUrl)) !== undefined;
    await this.secrets.delete(secretName(baseUrl));
    return existed;
  }
}

function secretName(baseUrl: string): string {
  return `apiKey:${new URL(baseUrl).origin}`;
}
