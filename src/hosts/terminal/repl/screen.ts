import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

/** The rows that are redrawn. `cursor` counts within `input`. */
export interface Frame {
  above: string[];
  input: string[];
  cursor: { row: number; column: number };
  below: string[];
}

const CSI = '\x1b[';

export function rowsOf(text: string, width: number): string[] {
  return wrapAnsi(text.replaceAll('\t', '    '), width, { hard: true, wordWrap: false, trim: false }).split('\n');
}

/** Finished text scrolls away as usual, so that the terminal can search and copy it. A frame stays below it. */
export class Screen {
  private finished = '';
  /** The widths of the frame's rows up to the cursor. A narrower window folds them. */
  private widths: number[] = [];

  constructor(private readonly output: NodeJS.WriteStream) {}

  get width(): number {
    return Math.max(this.output.columns || 80, 10);
  }

  get height(): number {
    return this.output.rows || 24;
  }

  /** It appears with the next frame. */
  print(text: string): void {
    this.finished += `${text}\n`;
  }

  draw({ above, input, cursor, below }: Frame): void {
    const fit = (lines: string[]): string[] => lines.flatMap((line) => rowsOf(line, this.width));
    const under = fit(below);
    const rows = [...fit(above), ...input, ...under].slice(-Math.max(this.height - 1, 1));
    const up = Math.min(under.length + input.length - 1 - cursor.row, rows.length - 1);
    const place = `${up > 0 ? `${CSI}${up}A` : ''}${CSI}${cursor.column + 1}G`;
    this.output.write(`${CSI}?2026h${this.erased()}${rows.join('\n')}${place}${CSI}?2026l`);
    this.widths = rows.slice(0, rows.length - 1 - up).map((row) => stringWidth(row));
  }

  /** Takes the frame away. */
  clear(): void {
    this.output.write(this.erased());
  }

  private erased(): string {
    const up = this.widths.splice(0).reduce((sum, width) => sum + Math.max(Math.ceil(width / this.width), 1), 0);
    // Erasing downwards from the top left corner makes some terminals save the screen to their history.
    const text = `${up > 0 ? `${CSI}${up}A` : ''}\r${CSI}K ${CSI}J\r${this.finished}`;
    this.finished = '';
    return text;
  }
}
