/** Sends this process's requests through the proxy that the environment names. An editor does that by itself. */
export function useProxy(env: NodeJS.ProcessEnv): void {
  const httpProxy = env.http_proxy || env.HTTP_PROXY;
  const httpsProxy = env.https_proxy || env.HTTPS_PROXY;
  if (!httpProxy && !httpsProxy) return;
  const exempt = env.no_proxy || env.NO_PROXY || '';
  if (exempt.trim() === '*') return;
  // A proxy cannot reach this machine's own servers.
  const noProxy = `localhost,127.0.0.1,[::1],${exempt}`;
  // Loaded only now, since most runs have no other use for it.
  process
    .getBuiltinModule('node:http')
    .setGlobalProxyFromEnv({ http_proxy: urlOf(httpProxy), https_proxy: urlOf(httpsProxy), no_proxy: noProxy });
}

function urlOf(address = ''): string {
  const url = !address || address.includes('://') ? address : `http://${address}`;
  // The address may hold a password, so it is not quoted.
  if (url && !URL.canParse(url)) throw new Error('HTTPS_PROXY and HTTP_PROXY take a URL like http://proxy:8080.');
  return url;
}
