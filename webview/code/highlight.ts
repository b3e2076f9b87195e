import type { HLJSApi } from 'highlight.js';
import { useEffect, useState } from 'preact/hooks';
import { inOwnFrame } from '../frames';

export interface Span {
  text: string;
  classes: string;
}

/** Past this a text stays plain, since colouring it would hold up the panel. */
const MAX_COLOURED_CHARACTERS = 20_000;

let library: HLJSApi | undefined;
let loading: Promise<unknown> | undefined;

/** Loads the library on first use. What was drawn before it came is coloured one piece a frame. */
export function useHighlighter(language: string): HLJSApi | undefined {
  const [highlighter, setHighlighter] = useState(library);
  useEffect(() => {
    if (highlighter || !language) return;
    const queued = (loading ??= load(language)).then(() => inOwnFrame(() => setHighlighter(library)));
    return () => void queued.then((cancel) => cancel());
  }, [highlighter, language]);
  return highlighter?.getLanguage(language) && highlighter;
}

/** Loading and compiling a grammar are both slow, so each gets a task of its own. */
async function load(language: string): Promise<void> {
  const { default: highlighter } = await import('highlight.js/lib/common');
  await new Promise((resolve) => setTimeout(resolve));
  if (highlighter.getLanguage(language)) highlighter.highlight('a(1, "b");', { language });
  library = highlighter;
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
