// Inputs that look like what people have, and differ with the seed.
import { PDFDocument } from '@cantoo/pdf-lib';
import { picture } from '../../../test/core/media/samples';

const WORDS = `order price total user cart item stock queue retry cache token route event limit report
  café größe đơn 注文 résumé account invoice shipment discount customer address payment`.split(/\s+/);

export const many = <Item>(count: number, each: (index: number) => Item): Item[] =>
  Array.from({ length: count }, (_, index) => each(index));

export class Inputs {
  constructor(private state: number) {}

  below(limit: number): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.state / 2 ** 32) * limit);
  }

  word(): string {
    return WORDS[this.below(WORDS.length)]!;
  }

  words(count: number): string {
    return many(count, () => this.word()).join(' ');
  }

  /** About a third of its lines repeat, as in real code. One line in ten calls `legacy`. */
  code(lines: number): string {
    const line = (index: number): string => {
      if (index % 10 === 5) return `  legacy(${this.word()}, ${index});`;
      const common = ['}', '', '  }', '  return result;'][this.below(11)];
      return common ?? `  const ${this.word()}${this.below(5000)} = ${this.word()}('${this.words(3)}');`;
    };
    return `${many(lines, line).join('\n')}\n`;
  }

  /** Twenty files a folder. */
  project(files: number, lines = 60): Record<string, string> {
    return Object.fromEntries(many(files, (n) => [`src/part${Math.floor(n / 20)}/file${n}.js`, this.code(lines)]));
  }

  html(sections: number): string {
    const section = (n: number): string =>
      `<section><h2>${this.words(3)}</h2><p>${this.words(40)} <a href="/page/${n}">${this.word()}</a> &amp; ` +
      `<b>${this.word()}</b></p><ul>${many(4, () => `<li>${this.words(5)}</li>`).join('')}</ul>` +
      `<pre><code>${this.code(5)}</code></pre><table><tr><th>a</th><th>b</th></tr>` +
      `<tr><td>${this.word()}</td><td>${n}</td></tr></table></section>`;
    return `<!doctype html><html><head><title>Manual</title></head><body>${many(sections, section).join('\n')}</body></html>`;
  }

  photo(megapixels: number): Uint8Array {
    const width = Math.round(Math.sqrt((megapixels * 1e6 * 4) / 3));
    const paint = (x: number, y: number): number =>
      (0xff000000 | (((x >> 4) & 0xff) << 16) | (((y >> 4) & 0xff) << 8) | (96 + this.below(24))) >>> 0;
    const image = picture(width, Math.floor((width * 3) / 4), paint);
    const bytes = image.get_bytes_jpeg(80);
    image.free();
    return bytes;
  }

  async pdf(pages: number): Promise<Uint8Array> {
    const document = await PDFDocument.create();
    const font = await document.embedFont('Helvetica');
    for (let page = 0; page < pages; page++) {
      const text = this.code(45).replace(/[^\n -~]/g, '?');
      document.addPage().drawText(text, { font, x: 40, y: 800, size: 10, lineHeight: 16 });
    }
    return document.save();
  }

  notebook(cells: number): string {
    const lines = (count: number): string[] => this.code(count).split(/(?<=\n)/);
    const cell = (n: number): object => ({
      cell_type: 'code',
      execution_count: n,
      id: `c${n}`,
      metadata: {},
      outputs: [{ name: 'stdout', output_type: 'stream', text: lines(20) }],
      source: lines(12),
    });
    return JSON.stringify({ cells: many(cells, cell), metadata: {}, nbformat: 4, nbformat_minor: 5 }, null, 1);
  }

  /** A conversation as Claude Code saves it. */
  transcript(turns: number): string {
    const record = (n: number): string =>
      JSON.stringify({
        type: n % 2 ? 'assistant' : 'user',
        uuid: `u${n}`,
        parentUuid: n > 0 ? `u${n - 1}` : null,
        message: { id: `m${n}`, content: [{ type: 'text', text: this.words(n % 2 ? 150 : 20) }] },
      });
    return `${many(turns * 2, record).join('\n')}\n`;
  }
}
