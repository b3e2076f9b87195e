import stringWidth from 'string-width';
import { printable } from '../printable';
import { rowsOf, type Frame } from './screen';
import { cyan } from './style';

const MARK = '❯ ';
/** Of a long paste, only this much on each side of the cursor is laid out. */
const NEAR = 2000;
const graphemes = new Intl.Segmenter();

/** The message being written, and the earlier ones that Up recalls. */
export class Draft {
  text = '';
  private at = 0;
  private history: string[] = [];
  private recalled?: { index: number; unsent: string };

  private readonly edits: Record<string, () => unknown> = {
    left: () => (this.at = this.previous),
    right: () => (this.at = this.next),
    home: () => (this.at = this.lineStart(this.at)),
    end: () => (this.at = this.lineEnd(this.at)),
    'alt+b': () => (this.at = this.wordStart),
    'alt+f': () => (this.at += /^\s*\S*/.exec(this.text.slice(this.at))![0].length),
    backspace: () => this.replace(this.previous, this.at),
    delete: () => this.replace(this.at, this.next),
    'ctrl+w': () => this.replace(this.wordStart, this.at),
    'ctrl+u': () => this.replace(this.lineStart(this.at), this.at),
    'ctrl+k': () => this.replace(this.at, this.lineEnd(this.at)),
    enter: () => this.insert('\n'),
    up: () => (this.lineStart(this.at) === 0 ? this.recall(-1) : this.moveToLineOf(this.lineStart(this.at) - 1)),
    down: () => (this.isOnLastLine ? this.recall(1) : this.moveToLineOf(this.lineEnd(this.at) + 1)),
  };

  /** Down has nothing to do here. */
  get isAtBottom(): boolean {
    return !this.recalled && this.isOnLastLine;
  }

  /** The `/command` or `@mention` that ends at the cursor. */
  get word(): string | undefined {
    const before = this.text.slice(Math.max(this.at - 300, 0), this.at);
    return this.recalled ? undefined : /^\/[^\s/]*$|(?<=^|\s)@\S*$/.exec(before)?.[0];
  }

  press(key: string): void {
    this.edits[SAME_KEYS[key] ?? key]?.();
  }

  insert(text: string): void {
    this.replace(this.at, this.at, printable(text));
  }

  /** A message that comes back goes before whatever has been typed since. */
  restore(text: string): void {
    if (text && text !== this.text) this.set([text, this.text].filter(Boolean).join('\n'));
  }

  complete(text: string): void {
    this.replace(this.at - (this.word?.length ?? 0), this.at, text);
  }

  /** A backslash before Enter asks for a new line. */
  breaksLine(): boolean {
    if (this.text[this.at - 1] !== '\\') return false;
    this.replace(this.at - 1, this.at, '\n');
    return true;
  }

  /** Empties the input. Up brings the text back. */
  take(): string {
    const { text } = this;
    this.remember([text]);
    this.set('');
    return text;
  }

  remember(texts: string[]): void {
    this.history = [...this.history.filter((old) => !texts.includes(old)), ...texts.filter((text) => text.trim())];
    this.recalled = undefined;
  }

  draw(width: number, height: number): Pick<Frame, 'input' | 'cursor'> {
    const start = Math.max(this.at - NEAR, 0);
    const layOut = (end: number): string[] => rowsOf(printable(this.text.slice(start, end)), width - MARK.length - 1);
    const before = layOut(this.at);
    const first = Math.max(before.length - height, 0);
    const rows = layOut(this.at + NEAR).slice(first, first + height);
    return {
      input: rows.map((row, index) => (index > 0 ? '  ' : first + start > 0 ? '… ' : cyan(MARK)) + row),
      cursor: { row: before.length - 1 - first, column: MARK.length + stringWidth(before.at(-1)!) },
    };
  }

  private get isOnLastLine(): boolean {
    return this.lineEnd(this.at) === this.text.length;
  }

  private get previous(): number {
    return graphemes.segment(this.text).containing(this.at - 1)?.index ?? 0;
  }

  private get next(): number {
    return this.at + (graphemes.segment(this.text).containing(this.at)?.segment.length ?? 0);
  }

  private get wordStart(): number {
    const before = this.text.slice(0, this.at).trimEnd();
    return Math.max(before.lastIndexOf(' '), before.lastIndexOf('\n')) + 1;
  }

  private lineStart(at: number): number {
    return this.text.slice(0, at).lastIndexOf('\n') + 1;
  }

  private lineEnd(at: number): number {
    return `${this.text}\n`.indexOf('\n', at);
  }

  private moveToLineOf(at: number): void {
    const wanted = Math.min(this.lineStart(at) + this.at - this.lineStart(this.at), this.lineEnd(at));
    this.at = graphemes.segment(this.text).containing(wanted)?.index ?? wanted;
  }

  private recall(step: number): void {
    const { index, unsent } = this.recalled ?? { index: this.history.length, unsent: this.text };
    const wanted = index + step;
    if (wanted < 0 || wanted > this.history.length) return;
    this.set(this.history[wanted] ?? unsent);
    this.recalled = wanted < this.history.length ? { index: wanted, unsent } : undefined;
  }

  private set(text: string): void {
    this.text = text;
    this.at = text.length;
  }

  private replace(start: number, end: number, text = ''): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
    this.at = start + text.length;
    this.recalled = undefined;
  }
}

const SAME_KEYS: Record<string, string> = {
  'ctrl+a': 'home',
  'ctrl+e': 'end',
  'ctrl+b': 'left',
  'ctrl+f': 'right',
  'ctrl+d': 'delete',
  'ctrl+p': 'up',
  'ctrl+n': 'down',
  'ctrl+left': 'alt+b',
  'alt+left': 'alt+b',
  'ctrl+right': 'alt+f',
  'alt+right': 'alt+f',
  'alt+backspace': 'ctrl+w',
  'alt+return': 'enter',
};
