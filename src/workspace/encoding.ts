import { isUtf8 } from 'node:buffer';
import type { FileFormat } from '../store/entries';

/** The text never holds the byte order mark; the format remembers it. */
export interface TextFile {
  text: string;
  format: FileFormat;
}

export const PLAIN_FORMAT: FileFormat = { encoding: 'utf8', bom: false };
const BOM = '\ufeff';
const MARKED_ENCODINGS: Record<string, string> = { fffe: 'utf16le', feff: 'utf16be' };

/**
 * Always gives a text that `encode` turns back into the same bytes. That round trip, not a guess at the language,
 * is what keeps the bytes outside an edit. `editorEncoding` is the editor's name for the file's encoding.
 */
export async function decode(bytes: Buffer, editorEncoding?: string): Promise<TextFile> {
  const marked = MARKED_ENCODINGS[bytes.toString('hex', 0, 2)];
  const isUnicode = editorEncoding?.startsWith('utf') || bytes.toString('utf8', 0, 3) === BOM;
  const legacy = isUnicode ? undefined : editorEncoding;
  const binary = !marked && bytes.subarray(0, 8000).includes(0);
  if (!binary && !legacy && isUtf8(bytes)) return withoutBom(bytes.toString(), 'utf8');
  const { default: iconv } = await import('iconv-lite');
  for (const encoding of binary ? [] : [marked, legacy, 'utf8', 'windows1252']) {
    if (!encoding || !iconv.encodingExists(encoding)) continue;
    const text = iconv.decode(bytes, encoding, { stripBOM: false });
    if (bytes.equals(iconv.encode(text, encoding))) return withoutBom(text, encoding);
  }
  return { text: bytes.toString('latin1'), format: { encoding: 'latin1', bom: false, binary } };
}

function withoutBom(text: string, encoding: string): TextFile {
  const bom = text.startsWith(BOM);
  return { text: bom ? text.slice(1) : text, format: { encoding, bom } };
}

/** Throws rather than write a text that would not read back the same. */
export async function encode({ text, format }: TextFile): Promise<Uint8Array> {
  const whole = format.bom ? BOM + text : text;
  if (!whole.isWellFormed()) throw new Error('The text holds half of a surrogate pair, which no file can store.');
  if (format.encoding === 'utf8') return Buffer.from(whole);
  // iconv-lite, like the web, takes this name to mean Windows-1252, which has no place for some bytes.
  if (format.encoding === 'latin1') return encodeBytewise(whole);
  const { default: iconv } = await import('iconv-lite');
  const survives = (part: string): boolean =>
    iconv.decode(iconv.encode(part, format.encoding), format.encoding, { stripBOM: false }) === part;
  if (survives(whole)) return iconv.encode(whole, format.encoding);
  throw unstorable(
    format.encoding,
    [...new Set(whole)].find((character) => !survives(character)),
  );
}

function encodeBytewise(text: string): Uint8Array {
  const culprit = /[\u0100-\u{10ffff}]/u.exec(text)?.[0];
  if (culprit) throw unstorable('latin1', culprit);
  return Buffer.from(text, 'latin1');
}

function unstorable(encoding: string, character?: string): Error {
  return new Error(
    `The file is read as ${encoding}, which cannot store "${character}". ` +
      "Use an escape sequence instead, or ask the user to convert the file or to set the editor's encoding for it.",
  );
}

export function isSavedAlike(first: FileFormat, second: FileFormat): boolean {
  return first.encoding === second.encoding && first.bom === second.bom && !first.binary === !second.binary;
}
