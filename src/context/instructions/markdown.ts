const FENCE =
  /^[ \t>]*(?:(?:[-*+]|\d+\.) +)?(?<fence>`{3,}(?=[^`\n]*$)|~{3,})[^]*?(?:^[ \t>]*\k<fence>[`~]*[ \t]*$|(?![^]))/;
const CODE_SPAN = /(?<!`)(?<ticks>`+)(?!`).{0,2000}?(?<!`)\k<ticks>(?!`)/;
/** One that is never closed hides nothing. */
const COMMENT = /(?<comment><!--(?:(?!<!--)[^])*?-->)/;
const IMPORT = /(?<![^\s([*_"“|：])@(?:"(?<quoted>[^"\n]+)"|(?<target>(?:\\ |[^\s`<])+))/;
/** Whichever starts first hides the others. */
const PARTS = new RegExp([FENCE, CODE_SPAN, COMMENT, IMPORT].map((part) => part.source).join('|'), 'gm');

/** The text without its comments, and what its `@` signs name. Code is left alone. */
export function readMarkdown(source: string): { text: string; imports: string[] } {
  const imports: string[] = [];
  const text = source.replace(PARTS, (part: string, ...rest: unknown[]) => {
    const { comment, quoted, target = quoted } = rest.at(-1) as Record<string, string | undefined>;
    if (target) imports.push(target.replaceAll('\\ ', ' '));
    return comment ? '' : part;
  });
  return { text: text.trim(), imports };
}
