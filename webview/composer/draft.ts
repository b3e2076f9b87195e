import { signal } from '@preact/signals';
import { createRef } from 'preact';
import { send } from '../channel';

const SAVE_AFTER_MS = 300;
const TELL_EVERY_MS = 1000;

/** The message being typed. The text area holds it, and is never rewritten while the user types. */
class Draft {
  readonly box = createRef<HTMLTextAreaElement>();
  readonly isEmpty = signal(true);
  private saveTimer?: number;
  /** Until the host's draft has come, saving would replace it unseen. */
  private isRestored = false;
  private toldAt = -Infinity;

  get text(): string {
    return this.box.current!.value;
  }

  changed(): void {
    this.isEmpty.value = !this.text.trim();
    this.cancelSave();
    this.saveTimer = setTimeout(() => this.flush(), SAVE_AFTER_MS);
    if (performance.now() - this.toldAt < TELL_EVERY_MS) return;
    this.toldAt = performance.now();
    send({ type: 'typing' });
  }

  flush(): void {
    if (this.saveTimer === undefined || !this.isRestored) return;
    this.cancelSave();
    send({ type: 'saveDraft', text: this.text });
  }

  /** Empties the box, and gives what was in it. */
  take(): string {
    const { text } = this;
    this.cancelSave();
    this.toldAt = -Infinity;
    this.set('');
    return text;
  }

  /** Shows the host's draft. Typing that the host has yet to hear of is kept. */
  restore(saved: string): void {
    if (this.saveTimer === undefined) this.set(saved);
    else if (!this.text.startsWith(saved)) this.set(`${saved}\n${this.text}`);
    if (this.isRestored) return;
    this.isRestored = true;
    this.flush();
  }

  insert(text: string): void {
    const box = this.box.current!;
    const gap = /\S/.test(box.value.charAt(box.selectionStart - 1)) && !/^\s/.test(text) ? ' ' : '';
    box.setRangeText(gap + text, box.selectionStart, box.selectionEnd, 'end');
    this.changed();
  }

  replace(start: number, end: number, text: string): void {
    this.box.current!.setRangeText(text, start, end, 'end');
    this.changed();
  }

  focus(): void {
    this.box.current!.focus();
  }

  private set(text: string): void {
    this.box.current!.value = text;
    this.isEmpty.value = !text.trim();
  }

  private cancelSave(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
  }
}

export const draft = new Draft();
