import type { ConversationStatus } from '../../../protocol/events';
import type { Suggestion } from '../../../protocol/input';
import { columns } from '../screens';
import type { Draft } from './draft';
import { allCommands } from './help';
import { clipped, cyan, faint } from './style';

const SHOWN_ROWS = 6;

/** The list that `/` or `@` opens below the input. */
export class Completions {
  private word?: string;
  private rows: Omit<Suggestion, 'icon'>[] = [];
  private selected = 0;

  constructor(
    private readonly draft: Draft,
    private readonly askForMentions: (query: string) => void,
  ) {}

  /** Follows the word at the cursor. */
  update(status: ConversationStatus): void {
    const { word } = this.draft;
    if (word === this.word) return;
    this.word = word;
    this.selected = 0;
    this.rows = allCommands(status)
      .filter(({ name }) => word && `/${name}`.startsWith(word))
      .map(({ name, argumentHint = '', description }) => ({
        label: `/${name} ${argumentHint}`,
        detail: description,
        text: `/${name} `,
      }));
    if (word?.startsWith('@')) this.askForMentions(word.slice(1));
  }

  offer(query: string, suggestions: Suggestion[]): void {
    if (this.word === `@${query}`) this.rows = suggestions;
  }

  /** False if the key is still to be handled. Enter on a command completes it, and goes on to send it. */
  press(key: string): boolean {
    const row = this.rows[this.selected];
    if (!row) return false;
    if (key === 'up' || key === 'down')
      this.selected = (this.selected + (key === 'up' ? this.rows.length - 1 : 1)) % this.rows.length;
    else if (key === 'escape') this.rows = [];
    else if (key === 'tab' || key === 'return') {
      const sends = key === 'return' && (this.word!.startsWith('/') || row.text.trim() === this.word);
      this.draft.complete(sends ? row.text.trim() : row.text);
      return !sends;
    } else return false;
    return true;
  }

  draw(width: number): string[] {
    const first = Math.max(this.selected - SHOWN_ROWS + 1, 0);
    return columns(this.rows.slice(first, first + SHOWN_ROWS).map(({ label, detail }) => [label, detail])).map(
      (line, index) =>
        first + index === this.selected
          ? cyan(`› ${clipped(line, width - 3)}`)
          : faint(`  ${clipped(line, width - 3)}`),
    );
  }
}
