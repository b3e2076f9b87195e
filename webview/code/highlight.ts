import { signal } from '@preact/signals';
import type { HLJSApi } from 'highlight.js';

export interface Span {
  text: string;
  classes: string;
}

/** Past this a text stays plain, since colouring it would hold up the panel. */
const MAX_COLOURED_CHARACTERS = 20_000;

const library = signal<HLJSApi>();
let loading: Promise<unknown> | undefined;

/** Loads the library on first use. A component that calls this is drawn again when it has come. */
export function highlighterFor(language: string): HLJSApi | undefined {
  if (!language) return undefined;
  loading ??= load(language);
  return library.value?.getLanguage(language) && library.value;
}

/** Loading, compiling a grammar and colouring what is on screen are each slow, so each gets a task of its own. */
async function load(language: string): Promise<void> {
  const nextTask = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));
  const { default: highlighter } = await import('highlight.js/lib/common');
  await nextTask();
  if (highlighter.getLanguage(language)) highlighter.highlight('a(1, "b");', { language });
  await nextTask();
  library.value = highlighter;
}

export function languageOf(path: string): string {
  return /[^./\\]*$/.exec(path)![0].toLowerCase();
}

/** The spans of each line. */
export function colour(lines: string[], language: string, highlighter: HLJSApi | undefined): Span[][] {
  const code = lines.join('\n');
  // The HTML parser would turn a carriage return into a line of its own, and drop a NUL.
  if (!highlighter || code.length > MAX_COLOURED_CHARACTERS || /[\r\0]/.test(code))
    return lines.map((text) => [{ text, classes: '' }]);
  const template = document.createElement('template');
  template.innerHTML = highlighter.highlight(code, { language, ignoreIllegals: true }).value;
  const coloured: Span[][] = [[]];
  const walker = document.createTreeWalker(template.content, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const { parentElement, nodeValue } = walker.currentNode;
    for (const [index, text] of nodeValue!.split('\n').entries()) {
      if (index > 0) coloured.push([]);
      if (text) coloured.at(-1)!.push({ text, classes: parentElement?.className ?? '' });
    }
  }
  return coloured;
}
