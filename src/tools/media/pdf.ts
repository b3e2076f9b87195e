import { ParseSpeeds, PDFDocument } from '@cantoo/pdf-lib';
import { counted, messageOf } from '../../protocol/wording';
import type { ToolOutcome } from '../tool';

/** A page costs up to 3,000 tokens, and the document is sent again with each request. */
const MAX_PAGES = 20;
const MAX_BYTES = 10 * 2 ** 20;

/** The PDF, or some of its pages, as a document block. */
export async function readPdf(bytes: Uint8Array, label: string, pages: string | undefined): Promise<ToolOutcome> {
  const { pdf, count } = await open(bytes, label);
  if (!pages && count > MAX_PAGES)
    throw new Error(`${label} has ${count} pages. Give up to ${MAX_PAGES} at a time in pages, such as "1-5".`);
  const wanted = pageNumbers(pages || `1-${count}`, count);
  const isWhole = wanted.length === count;
  const data = isWhole ? bytes : await excerpt(pdf, wanted);
  if (data.length > MAX_BYTES)
    throw new Error(`These pages of ${label} take more than ${MAX_BYTES / 2 ** 20} MB. Give fewer in pages.`);
  const brief = isWhole ? counted(count, 'page') : `pages ${pages} of ${count}`;
  const source = { type: 'base64', media_type: 'application/pdf', data: Buffer.from(data).toString('base64') } as const;
  return {
    content: [
      { type: 'text', text: `${label}, ${brief}` },
      { type: 'document', source },
    ],
    brief,
  };
}

async function open(bytes: Uint8Array, label: string): Promise<{ pdf: PDFDocument; count: number }> {
  // The slow speed is the one that lets the editor work in between.
  const options = { ignoreEncryption: true, updateMetadata: false, parseSpeed: ParseSpeeds.Slow };
  let pdf: PDFDocument | undefined;
  try {
    pdf = await PDFDocument.load(bytes, options);
    const count = pdf.getPageCount();
    if (count === 0) throw new Error('It has no pages.');
    if (!pdf.isEncrypted) return { pdf, count };
  } catch (error) {
    if (!pdf?.isEncrypted) throw new Error(`${label} is a damaged PDF. ${messageOf(error)}`, { cause: error });
  }
  throw new Error(`${label} is encrypted, so it cannot be read. Ask the user for a copy without protection.`);
}

function pageNumbers(pages: string, count: number): number[] {
  const numbers = new Set<number>();
  for (const part of pages.split(',')) {
    const range = /^\s*(\d+)\s*(?:[-–]\s*(\d*)\s*)?$/.exec(part);
    const first = Number(range?.[1]);
    const last = range?.[2] === undefined ? first : Math.min(Number(range[2] || count), count);
    if (!(first >= 1 && first <= last && last <= count))
      throw new Error(`pages must be like "3" or "1-5,8", between 1 and ${count}.`);
    for (let page = first; page <= last; page++) numbers.add(page);
  }
  if (numbers.size > MAX_PAGES) throw new Error(`Read at most ${MAX_PAGES} pages at a time.`);
  return [...numbers].sort((a, b) => a - b);
}

async function excerpt(pdf: PDFDocument, numbers: number[]): Promise<Uint8Array> {
  const part = await PDFDocument.create({ updateMetadata: false });
  const indexes = numbers.map((number) => number - 1);
  for (const page of await part.copyPages(pdf, indexes)) part.addPage(page);
  return part.save();
}
