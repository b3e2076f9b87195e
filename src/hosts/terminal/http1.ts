type Dispatcher = NonNullable<RequestInit['dispatcher']>;

/** Where Node keeps what `fetch` sends through, the proxy included. It is filled when `fetch` is first used. */
const NODE_DISPATCHER = Symbol.for('undici.globalDispatcher.2');

/**
 * Over HTTP/2, giving up on a request keeps its connection. Once a change of network has silenced that, each retry and
 * each message after Stop would wait on it again. Over HTTP/1.1 the connection goes with the request.
 */
export function keepToHttp1(): void {
  const { fetch } = globalThis;
  const dispatch: Dispatcher['dispatch'] = (options, handler) =>
    (Reflect.get(globalThis, NODE_DISPATCHER) as Dispatcher).dispatch(
      { ...options, allowH2: false } as typeof options,
      handler,
    );
  globalThis.fetch = (input, init) => fetch(input, { ...init, dispatcher: { dispatch } as Dispatcher });
}
