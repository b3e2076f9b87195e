import type { JSX } from 'preact';
import { visibleParts } from '../src/protocol/wording';

/** Text that the user is asked to approve: what is seen is all that there is, in its true order. */
export function VisibleText({ text }: { text: string }): JSX.Element {
  const parts = visibleParts(text).map((part, index) => {
    if (index % 2 === 0) return part;
    return <span class="hidden-character">{part}</span>;
  });
  return <>{parts}</>;
}
