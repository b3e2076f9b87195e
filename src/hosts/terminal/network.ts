import {
  EnvHttpProxyAgent,
  fetch,
  FormData,
  Headers,
  Request,
  Response,
  setGlobalDispatcher,
} from 'undici/index-fetch.js';

/**
 * Gives this process a `fetch` that goes through the proxy that the environment names; an editor does that by itself.
 * It is the library that Node's own is built from, but this copy can be configured, and starts from the code cache.
 */
export function setUpFetch(env: NodeJS.ProcessEnv): void {
  const exempt = env.no_proxy || env.NO_PROXY || '';
  const urlOf = (address?: string): string => (exempt.trim() === '*' ? '' : proxyUrl(address));
  const agent = new EnvHttpProxyAgent({
    httpProxy: urlOf(env.http_proxy || env.HTTP_PROXY),
    httpsProxy: urlOf(env.https_proxy || env.HTTPS_PROXY),
    // A proxy cannot reach this machine's own servers.
    noProxy: `localhost,127.0.0.1,[::1],${exempt}`,
    // HTTP/2 keeps the connection of an abandoned request. If that has gone silent, every retry would wait on it.
    allowH2: false,
  });
  setGlobalDispatcher(agent);
  Object.assign(globalThis, { fetch, FormData, Headers, Request, Response });
}

function proxyUrl(address = ''): string {
  const url = !address || address.includes('://') ? address : `http://${address}`;
  // The address may hold a password, so it is not quoted.
  if (url && !URL.canParse(url)) throw new Error('HTTPS_PROXY and HTTP_PROXY take a URL like http://proxy:8080.');
  return url;
}
