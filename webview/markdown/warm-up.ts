import { markdown, toNodes } from './html';

/** Each meets a few more of the parser's patterns. */
const SAMPLES = [
  'a',
  'a\nb',
  '`a.ts:1`',
  '**a**',
  '_a_',
  '[a](a.ts)',
  '# a',
  '- a\n- b',
  '```\na\n```',
  '|a|\n|-|\n|b|',
];

/**
 * The parser's patterns are compiled on their first two uses, which would hold up the first reply for several frames.
 * This spends idle moments on it, one sample each.
 */
export function warmUpMarkdown(samples = [...SAMPLES, ...SAMPLES]): void {
  const [sample, ...rest] = samples;
  if (!sample) return;
  // Safari has no idle callback.
  window.requestIdleCallback?.(() => {
    toNodes(markdown.parser(markdown.lexer(sample)));
    warmUpMarkdown(rest);
  });
}
