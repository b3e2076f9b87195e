import type { JSX } from 'preact';

/** Characters that draw nothing, pass for a space, or reorder their neighbours. */
const HIDDEN = /((?![\t\n ])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}])/u;

/** Text that the user is asked to approve: what is seen is all that there is, in its true order. */
export function VisibleText({ text }: { text: string }): JSX.Element {
  const parts = text.split(HIDDEN).map((part, index) => {
    if (index % 2 === 0) return part;
    return <span class="hidden-character">U+{part.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}</span>;
  });
  return <>{parts}</>;
}
