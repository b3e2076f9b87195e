/** The part of VS Code's SecretStorage that is used. */
export interface Secrets {
  get(name: string): PromiseLike<string | undefined>;
  store(name: string, value: string): PromiseLike<void>;
  delete(name: string): PromiseLike<void>;
}

/** The keys that the user typed, each kept under the origin of the server that it was given for. */
export class Credentials {
  /** Each request needs its key, and asking the editor's window for it takes longer than sending the request. */
  private readonly known = new Map<string, Promise<string | undefined>>();

  constructor(private readonly secrets: Secrets) {}

  get(baseUrl: string): Promise<string | undefined> {
    const name = secretName(baseUrl);
    if (!this.known.has(name)) {
      const asked = Promise.resolve(this.secrets.get(name));
      asked.catch(() => this.forget());
      this.known.set(name, asked);
    }
    return this.known.get(name)!;
  }

  /** For when a secret has changed, in any window. */
  forget(): void {
    this.known.clear();
  }

  async store(baseUrl: string, apiKey: string): Promise<void> {
    await this.secrets.store(secretName(baseUrl), apiKey);
    this.forget();
  }

  /** Says whether there was a key to remove. */
  async remove(baseUrl: string): Promise<boolean> {
    const existed = (await this.get(baseUrl)) !== undefined;
    await this.secrets.delete(secretName(baseUrl));
    this.forget();
    return existed;
  }
}

function secretName(baseUrl: string): string {
  return `apiKey:${new URL(baseUrl).origin}`;
}
