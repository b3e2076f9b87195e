import sniffEncoding from 'html-encoding-sniffer';
import { isUtf8 } from 'node:buffer';
import type { MIMEType } from 'node:util';

/** Some of the supported Nodes lack these, or the characters that Windows added to them. */
const INCOMPLETE_IN_NODE = ['EUC-KR', 'ISO-8859-16', 'windows-1252'];

export async function decodePage(bytes: Buffer, type: MIMEType): Promise<string> {
  const options = {
    transportLayerEncodingLabel: type.params.get('charset') ?? undefined,
    defaultEncoding: seemsUtf8(bytes) ? 'UTF-8' : 'windows-1252',
    // Only in HTML does a <meta> speak of the page itself. Elsewhere it is an example, or data.
    xml: !type.essence.includes('html'),
  };
  const encoding = sniffEncoding(bytes, options);
  if (!INCOMPLETE_IN_NODE.includes(encoding)) return new TextDecoder(encoding).decode(bytes);
  return (await import('iconv-lite')).default.decode(bytes, encoding);
}

/** A few damaged bytes among sound characters do not make it another encoding. */
function seemsUtf8(bytes: Buffer): boolean {
  return isUtf8(bytes) || /[^\p{ASCII}\ufffd]/u.test(bytes.toString());
}
