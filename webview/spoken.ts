// How the parts of a turn sound.
import type { Item } from '../src/protocol/items';
import type { Prompt } from '../src/protocol/prompts';
import { counted, shortened } from '../src/protocol/wording';
import { markdown, toNodes } from './markdown/html';

const REPLY_CHARACTERS = 1500;
const PROMPT_CHARACTERS = 600;
const SUBJECT_CHARACTERS = 80;

/** A voice pauses at a full stop, and not at the end of a line. */
export function asSentences(text: string): string {
  const lines = text.split('\n').map((line) => line.trim());
  return lines
    .flatMap((line) => (!line ? [] : /[\p{Terminal_Punctuation}…]$/u.test(line) ? line : `${line}.`))
    .join(' ');
}

export function callQuestion(tool: string): string {
  return tool === 'Bash' ? 'Run this command?' : `Use ${tool}?`;
}

export function spokenPrompt(prompt: Prompt): string {
  if (prompt.kind === 'plan') return 'Redline has a plan for you to review.';
  if (prompt.kind === 'questions') return `Redline asks: ${prompt.questions[0]?.question}`;
  return `${callQuestion(prompt.tool)} ${shortened(prompt.subject, PROMPT_CHARACTERS)}`;
}

/** Nothing for a row that is unfinished, or that the user wrote. */
export function spokenItem(item: Item, logged = false): string | undefined {
  switch (item.kind) {
    case 'reply':
      return logged ? spokenReply(item.text) : undefined;
    case 'notice':
      return shortened(item.level === 'info' ? item.text : `${item.level}: ${item.text}`, PROMPT_CHARACTERS);
    case 'agent':
      return item.state === 'running' ? undefined : `Agent ${item.name}, ${item.state}.`;
    case 'tool': {
      if (item.state === 'waiting' || item.state === 'running') return undefined;
      const call = `${item.name} ${shortened(item.subject, SUBJECT_CHARACTERS)}`;
      const counts = item.diffs?.map(({ added, removed }) => `${counted(added, 'line')} added, ${removed} removed`);
      const outcome = [item.state !== 'done' && item.state, item.brief ?? counts?.[0]].filter(Boolean);
      return `${call}, ${outcome.join(', ') || 'done'}`;
    }
    default:
      return undefined;
  }
}

/** Without Markdown's marks, and without code, which is for reading line by line. */
function spokenReply(text: string): string {
  const blocks = markdown
    .lexer(text.slice(0, REPLY_CHARACTERS))
    .map((token) => (token.type === 'code' ? 'Code block.' : toNodes(markdown.parser([token])).textContent));
  if (text.length > REPLY_CHARACTERS) blocks.push('The rest is in the conversation.');
  return blocks.join('\n');
}
