import { signal } from '@preact/signals';
import { useLayoutEffect, useState } from 'preact/hooks';

/** About as much Markdown as a slow machine parses and lays out without holding up a key press. */
const CHARACTERS_A_FRAME = 1500;

/** How many texts are not drawn to their end yet. */
export const unfinishedTexts = signal(0);

/** The part of a text to draw now. One that arrives whole is let out over several frames, as if it streamed. */
export function useInstalments(text: string): string {
  const [drawn, setDrawn] = useState(0);
  const limit = drawn + CHARACTERS_A_FRAME;
  const unfinished = text.length > limit;
  useLayoutEffect(() => {
    if (!unfinished) return;
    unfinishedTexts.value++;
    return () => void unfinishedTexts.value--;
  }, [unfinished]);
  useLayoutEffect(() => {
    if (!unfinished) return;
    const frame = requestAnimationFrame(() => setDrawn(limit));
    return () => cancelAnimationFrame(frame);
  }, [unfinished, limit]);
  return text.slice(0, limit);
}
