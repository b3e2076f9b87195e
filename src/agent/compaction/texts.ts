import { reminder, tagged } from '../../context/tags';
import { shortened } from '../../protocol/wording';
import type { ResultContent } from '../../store/entries';
import { quoteDifference } from '../../workspace/quoting';
import type { Message } from '../history';
import type { ConversationState } from '../state';

const EARLIER_WORDS_CHARACTERS = 40_000;
const PENDING_CHARACTERS = 20_000;

/** The message that stands in for the history. What a summary might blur is copied beside it, word for word. */
export function carriedOver(
  summary: string,
  { userWords, changes }: ConversationState,
  mayQuote: (path: string) => boolean,
): string {
  const pending = [...changes.pending.values()];
  const hunks = pending.map((change) =>
    change.format.binary || !mayQuote(change.path) ? '' : quoteDifference(change.base, change.proposed),
  );
  const files = fairShares(hunks, PENDING_CHARACTERS).map((quoted, index) => {
    const { path, movedFrom, proposed } = pending[index]!;
    return proposed === null
      ? `${path} (deleted)`
      : `${path}${movedFrom ? ` (moved from ${movedFrom})` : ''}\n${quoted}`;
  });
  const parts = [
    reminder(
      'The conversation so far has been replaced by your summary of it. Read a file again before you rely on its text.',
    ),
    tagged('summary', summary),
    files.length > 0 && tagged('staged_for_review', files.join('\n')),
    ...fairShares(userWords.slice(0, -1), EARLIER_WORDS_CHARACTERS).map((words) =>
      tagged('earlier_user_message', words),
    ),
    ...userWords.slice(-1).map((words) => tagged('latest_user_message', words)),
  ];
  return parts.filter(Boolean).join('\n');
}

/** The history as text of about this length. */
export function flattened(messages: Message[], characters: number): string {
  const rows = messages.flatMap(({ role, content }) =>
    content.flatMap((block) => {
      if (block.type === 'text') return `${role}: ${block.text}`;
      if (block.type === 'tool_use') return `call: ${block.name} ${JSON.stringify(block.input)}`;
      return block.type === 'tool_result' ? `result: ${textIn(block.content ?? '')}` : [];
    }),
  );
  return fairShares(rows, characters).join('\n');
}

function textIn(content: ResultContent): string {
  return typeof content === 'string'
    ? content
    : content.map((part) => (part.type === 'text' ? part.text : `[${part.type}]`)).join('\n');
}

/** Cuts the middle out of the longest texts until all fit. Short ones, which is how people state a limit, stay whole. */
function fairShares(texts: string[], characters: number): string[] {
  const lengths = texts.map((text) => text.length).sort((first, second) => first - second);
  let left = characters;
  let share = Infinity;
  for (const [index, length] of lengths.entries()) {
    share = Math.floor(left / (lengths.length - index));
    if (length > share) break;
    left -= length;
  }
  const half = Math.ceil(share / 2);
  return texts.map((text) =>
    text.length > share ? shortened(text, half) + text.slice(text.length - half).toWellFormed() : text,
  );
}
