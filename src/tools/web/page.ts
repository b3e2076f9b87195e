import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';
import { MIMEType } from 'node:util';
import { messageOf } from '../../protocol/wording';
import { webAddress } from './address';
import { toMarkdown } from './markdown';

export type Page = { url: URL; text: string } | { redirectsTo: URL };

const MAX_BYTES = 5 * 1024 * 1024;
const TIMEOUT_MS = 30_000;
const MAX_REDIRECTS = 10;
const ACCEPT = 'text/markdown, text/html;q=0.9, text/*;q=0.8, application/json;q=0.8, */*;q=0.1';

/** Follows redirects within a host only, since permission is given by host. The text may stop short after `wanted` characters. */
export async function fetchPage(start: URL, wanted: number, stop: AbortSignal): Promise<Page> {
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const signal = AbortSignal.any([stop, timeout]);
  let url = start;
  try {
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      const response = await fetch(url, {
        signal,
        redirect: 'manual',
        headers: { accept: ACCEPT, 'user-agent': 'Redline' },
      });
      if (response.ok) return { url, text: await textOf(response, wanted, signal) };
      await response.body?.cancel();
      const location = response.status < 400 && response.headers.get('location');
      if (!location) throw new Error(`The server answered ${response.status} ${response.statusText}`.trim());
      url = webAddress(location, url);
      if (url.host !== start.host) return { redirectsTo: url };
    }
    throw new Error(`It redirects more than ${MAX_REDIRECTS} times`);
  } catch (error) {
    const cause = timeout.aborted ? `No answer in ${TIMEOUT_MS / 1000} s` : messageOf((error as Error).cause ?? error);
    throw new Error(`Could not fetch ${url.href}. ${cause.replace(/\.$/, '')}.`, { cause: error });
  }
}

async function textOf(response: Response, wanted: number, signal: AbortSignal): Promise<string> {
  const type = typeOf(response);
  if (!/^text\/|json|xml|javascript|yaml/.test(type.essence)) {
    await response.body?.cancel();
    throw new Error(`It is ${type.essence}, not text. Download it with Bash, and Read it`);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    if ((size += chunk.length) > MAX_BYTES) throw new Error(`It is larger than ${MAX_BYTES / 2 ** 20} MB`);
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  const isHtml = type.essence.includes('html');
  // Only in HTML does a <meta> speak of the page itself. Elsewhere it is an example, or data.
  const hints = { transportLayerEncodingLabel: type.params.get('charset') ?? undefined, xml: !isHtml };
  const text = legacyHookDecode(bytes, sniffEncoding(bytes, { ...hints, defaultEncoding: 'UTF-8' }));
  return isHtml ? toMarkdown(text, wanted, signal) : text;
}

function typeOf(response: Response): MIMEType {
  try {
    return new MIMEType(response.headers.get('content-type')?.split(',')[0] ?? '');
  } catch {
    return new MIMEType('text/plain'); // The server names none, or one that is no type.
  }
}
