import { EnvHttpProxyAgent, setGlobalDispatcher } from 'undici';

// A module of its own, because the bundler gives `import()` of a CommonJS library no named exports.
export function dispatchThrough(proxies: { httpProxy: string; httpsProxy: string; noProxy: string }): void {
  setGlobalDispatcher(new EnvHttpProxyAgent(proxies));
}
