import readline, { type Interface, type Key } from 'node:readline';

/** How long a lone Esc may yet turn out to begin another key. */
const ESCAPE_MS = 40;
/** As terminals with an extended keyboard protocol send it. */
const SHIFT_ENTER = '\x1b[13;2u';

export interface KeyListener {
  /** A name such as `up`, `ctrl+c` or `shift+tab`. */
  press(name: string): void;
  /** Typed or pasted text. A pasted line end is text, and sends nothing. */
  type(text: string): void;
}

export function listenToKeys(listener: KeyListener): void {
  let pasted: string | undefined;
  readline.emitKeypressEvents(process.stdin, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface);
  process.stdin.on('keypress', (_: unknown, { name, sequence = '', ctrl, meta, shift }: Key) => {
    if (name === 'paste-start') pasted ??= '';
    else if (name === 'paste-end') {
      listener.type((pasted ?? '').replace(/\r\n?/g, '\n'));
      pasted = undefined;
    } else if (pasted !== undefined) pasted += sequence;
    else if (sequence === SHIFT_ENTER) listener.type('\n');
    else if (!/\p{Cc}/u.test(sequence)) listener.type(sequence);
    else if (name === 'escape') [...sequence].forEach(() => listener.press(name));
    else listener.press(`${ctrl ? 'ctrl+' : ''}${meta ? 'alt+' : ''}${shift ? 'shift+' : ''}${name}`);
  });
}

/** Raw keys and bracketed paste, or the terminal as the shell expects it. */
export function takeKeyboard(taken: boolean): void {
  process.stdin.setRawMode(taken);
  process.stdout.write(`\x1b[?2004${taken ? 'h' : 'l'}`);
  if (taken) process.stdin.resume();
  else process.stdin.pause();
}
