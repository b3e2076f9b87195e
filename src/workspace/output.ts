import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { counted } from '../protocol/wording';

const KEPT_CHARACTERS = 30_000;
const MAX_SAVED_CHARACTERS = 64 * 1024 * 1024;

/** A command's output. When it grows long, only its head and tail stay in memory, and the whole goes to `file`. */
export class Output {
  private head = '';
  private tail = '';
  private length = 0;
  private descriptor?: number;

  constructor(private readonly file: string) {}

  add(text: string): void {
    this.length += text.length;
    this.tail += text;
    if (this.descriptor !== undefined) {
      if (this.length <= MAX_SAVED_CHARACTERS) fs.appendFileSync(this.descriptor, text);
    } else if (this.length > KEPT_CHARACTERS) {
      fs.mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
      this.descriptor = fs.openSync(this.file, 'w', 0o600);
      fs.appendFileSync(this.descriptor, this.tail);
      this.head = this.tail.slice(0, KEPT_CHARACTERS / 2);
    } else {
      return;
    }
    this.tail = this.tail.slice(-KEPT_CHARACTERS / 2);
  }

  finish(): string {
    if (this.descriptor === undefined) return stripVTControlCharacters(this.tail);
    fs.closeSync(this.descriptor);
    const part = this.length > MAX_SAVED_CHARACTERS ? 'The first 64 MB are' : 'The whole output is';
    const gap = `[${counted(this.length - KEPT_CHARACTERS, 'character')} left out. ${part} in ${this.file}]`;
    return stripVTControlCharacters(`${this.head}\n${gap}\n${this.tail}`).toWellFormed();
  }
}
