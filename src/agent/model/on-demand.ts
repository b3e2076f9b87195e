import { connectionProblem, type Connection } from './connection';
import { ModelError, type Model } from './model';

/** Looks up the connection for each request, so a new key works at once, and loads the SDK on first use. */
export function modelOnDemand(connect: () => Promise<Connection | undefined>, howToConnect: string): Model {
  let current: { key: string; model: Model } | undefined;
  return {
    warmUp: () => void import('./anthropic').catch(() => {}),
    async stream(request, signal, onEvent) {
      const connection = await connect();
      if (!connection) throw new ModelError(`No API key is set. ${howToConnect}`, 'credentials');
      const problem = connectionProblem(connection);
      if (problem) throw new ModelError(problem, 'credentials');
      const key = JSON.stringify(connection);
      if (current?.key !== key) current = { key, model: (await import('./anthropic')).anthropicModel(connection) };
      return current.model.stream(request, signal, onEvent).catch((error: unknown) => {
        const needsHint = error instanceof ModelError && error.kind === 'credentials';
        throw needsHint ? new ModelError(`${error.message} ${howToConnect}`, 'credentials') : error;
      });
    },
  };
}
