// The entry that Node bundles. It leaves out the mocks and caches, and has no types of its own.
declare module 'undici/index-fetch.js' {
  export { EnvHttpProxyAgent, fetch, FormData, Headers, Request, Response, setGlobalDispatcher } from 'undici';
}
