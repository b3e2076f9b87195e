/** Sends this process's `fetch` through the proxy that the environment names. An editor does that by itself. */
export async function useProxy(env: NodeJS.ProcessEnv): Promise<void> {
  const httpProxy = env.http_proxy || env.HTTP_PROXY;
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY;
  if (!httpProxy && !httpsProxy) return;
  const exempt = env.no_proxy || env.NO_PROXY || '';
  if (exempt.trim() === '*') return;
  // A proxy cannot reach this machine's own servers.
  const noProxy = `localhost,127.0.0.1,[::1],${exempt}`;
  const { dispatchThrough } = await import('./proxy-agent');
  dispatchThrough({ httpProxy: urlOf(httpProxy), httpsProxy: urlOf(httpsProxy), noProxy });
}

function urlOf(address = ''): string {
  const url = !address || address.includes('://') ? address : `http://${address}`;
  // The address may hold a password, so it is not quoted.
  if (url && !URL.canParse(url)) throw new Error('HTTPS_PROXY and HTTP_PROXY take a URL like http://proxy:8080.');
  return url;
}
