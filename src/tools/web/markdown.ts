import { streamHtmlToMarkdown } from '@mdream/js';
import { breathe } from '../../store/breathe';

const PIECE_CHARACTERS = 8192;
const OPTIONS = { plugins: { filter: { exclude: ['head', 'svg'] } } };

/** Converts a piece at a time, and stops once it has more than `wanted` characters. */
export async function toMarkdown(html: string, wanted: number, signal: AbortSignal): Promise<string> {
  // An embedded file would fill the page with noise.
  const lean = html.replace(/(?<=\b(?:src|href)=["']data:)[^"'<>]{100,}/g, '');
  let from = 0;
  const pieces = new ReadableStream<string>({
    async pull(controller) {
      await breathe();
      signal.throwIfAborted();
      // A text that is cut in two would be parsed again with each piece.
      const tag = lean.indexOf('</', from + PIECE_CHARACTERS);
      controller.enqueue(lean.slice(from, tag < 0 ? undefined : tag));
      if (tag < 0) controller.close();
      from = tag;
    },
  });
  let markdown = '';
  for await (const part of streamHtmlToMarkdown(pieces, OPTIONS)) {
    if ((markdown += part).length > wanted) break;
  }
  return markdown;
}
