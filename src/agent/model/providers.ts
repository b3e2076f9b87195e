import type { ModelInfo } from '../../protocol/models';
import {
  ModelError,
  type Model,
  type ModelRequest,
  type Offer,
  type Reply,
  type Route,
  type StreamEvent,
} from './model';
import type { Routes } from './routes';

const LIST_LIFETIME_MS = 60_000;
/** `fetch` closes a connection that has been idle for four seconds. */
const RECONNECT_MS = 2000;

/** The model port of every host. It looks the route up for each request, so a new key or provider works at once. */
export class Providers implements Model {
  private opened?: { key: string; model: Model };
  private lastModel?: string;
  private connectedAt = -Infinity;
  private listed?: { key: string; until: number; models: ModelInfo[] };

  constructor(
    readonly routes: Routes,
    private readonly howToConnect: string,
  ) {}

  warmUp(): void {
    this.ahead((model) => model.warmUp?.());
  }

  connect(): void {
    if (performance.now() - this.connectedAt < RECONNECT_MS) return;
    this.connectedAt = performance.now();
    this.ahead((model) => model.connect?.());
  }

  /** Throws, with advice, unless there is a way to send a request. */
  async route(): Promise<Route> {
    const route = await this.routes.routeTo(await this.routes.target());
    if (!route) throw new ModelError(`No API key is set. ${this.howToConnect}`, 'credentials');
    return route;
  }

  async offer(): Promise<Offer> {
    const target = await this.routes.target();
    const { provider } = target;
    const route = provider === 'anthropic' ? undefined : await this.routes.routeTo(target);
    if (!route?.models) return { provider };
    const known = this.listed?.key === route.key ? this.listed : undefined;
    if (known?.models.length && Date.now() < known.until) return { provider, models: known.models };
    // With a list in hand, a server that fails for a moment is left to the request's own retries.
    const models = await route.models().catch((error: unknown) => {
      if (!known) throw error;
      return known.models;
    });
    this.listed = { key: route.key, models, until: Date.now() + LIST_LIFETIME_MS };
    return { provider, models };
  }

  async stream(request: ModelRequest, signal: AbortSignal, onEvent: (event: StreamEvent) => void): Promise<Reply> {
    const route = await this.route();
    const model = await this.open(route);
    const isFirstUse = this.lastModel !== request.model;
    this.lastModel = request.model;
    try {
      return await model.stream(request, signal, onEvent).catch((error: unknown) => {
        if (!route.renew || !isAboutCredentials(error)) throw error;
        route.renew();
        return model.stream(request, signal, onEvent);
      });
    } catch (error) {
      if (!isAboutCredentials(error) || route.renew) throw error;
      const isAnthropic = (await this.routes.target()).provider === 'anthropic';
      throw isAnthropic ? new ModelError(`${error.message} ${this.howToConnect}`, 'credentials') : error;
    } finally {
      // A local server tells a model's real context size only once it has loaded it.
      if (isFirstUse && this.listed) this.listed.until = 0;
    }
  }

  private async open(route: Route): Promise<Model> {
    if (this.opened?.key !== route.key) this.opened = { model: await route.open(), key: route.key };
    return this.opened.model;
  }

  /** Whatever fails here fails again with the request, and is reported then. */
  private ahead(work: (model: Model) => void): void {
    this.route()
      .then((route) => this.open(route))
      .then(work)
      .catch(() => {});
  }
}

function isAboutCredentials(error: unknown): error is ModelError {
  return error instanceof ModelError && error.kind === 'credentials';
}
