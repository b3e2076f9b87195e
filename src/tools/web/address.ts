export function webAddress(given: string, base?: URL): URL {
  const url = URL.canParse(given, base?.href) ? new URL(given, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Error(`"${given}" is not an http or https address.`);
  if (url.username || url.password) throw new Error('An address cannot hold a user name or a password.');
  return url;
}
