// The lines of a Claude Code transcript. The format is not a promised one, so whatever does not fit is passed over.
import * as z from 'zod';

const textBlock = z.object({ type: z.literal('text'), text: z.string() });
const mediaBlock = z
  .object({ type: z.enum(['image', 'document']) })
  .transform(({ type }) => ({ type: 'text' as const, text: `[${type} left out]` }));

/** A string counts as one text block, and a block of an unknown kind as none. */
function blocksOf<Block>(block: z.ZodType<Block>): z.ZodType<Block[]> {
  return z
    .union([z.string().transform((text): unknown[] => [{ type: 'text', text }]), z.array(z.unknown())])
    .transform((parts) => parts.flatMap((part) => block.safeParse(part).data ?? []))
    .catch([]);
}

const callBlock = z.object({
  type: z.literal('tool_use'),
  id: z.string().min(1),
  name: z.string().min(1),
  input: z.record(z.string(), z.unknown()).catch({}),
});
const resultBlock = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  content: blocksOf(z.union([textBlock, mediaBlock])),
  is_error: z.boolean().nullish(),
});
const word = z.string().optional().catch(undefined);
const flag = z.boolean().optional().catch(undefined);
const recordSchema = z.object({
  type: z.string(),
  uuid: word,
  parentUuid: word,
  logicalParentUuid: word,
  cwd: word,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  isApiErrorMessage: flag,
  customTitle: word,
  aiTitle: word,
  summary: word,
  message: z
    .object({ id: word, model: word, content: blocksOf(z.union([textBlock, mediaBlock, callBlock, resultBlock])) })
    .optional()
    .catch(undefined),
});

export type ClaudeRecord = z.infer<typeof recordSchema>;
export type Call = z.infer<typeof callBlock>;
export type Result = z.infer<typeof resultBlock>;

/** What Claude Code itself puts into a user's message. */
const ADDED_TEXT = /^\s*(<(system-reminder|ide_\w+|local-command-\w+)>|\[Request interrupted by user)/;

/** Nothing for a broken line, or for a subagent's. Half a surrogate pair is mended, since the API refuses it. */
export function parseRecord(line: string): ClaudeRecord | undefined {
  try {
    const mend = (_: string, value: unknown): unknown => (typeof value === 'string' ? value.toWellFormed() : value);
    const record = recordSchema.parse(JSON.parse(line.trim(), mend));
    return record.isSidechain ? undefined : record;
  } catch {
    return undefined;
  }
}

/** What the user or the model said in this line. */
export function wordsOf({ message, isMeta, isApiErrorMessage }: ClaudeRecord): string {
  if (!message || isMeta || isApiErrorMessage) return '';
  const texts = message.content.flatMap((block) => (block.type === 'text' ? block.text : []));
  return texts
    .filter((text) => !ADDED_TEXT.test(text))
    .map(asTyped)
    .join('\n\n')
    .trim();
}

function asTyped(text: string): string {
  if (!text.startsWith('<command-')) return text;
  const part = (tag: string): string => new RegExp(`<command-${tag}>(.*?)</command-`, 's').exec(text)?.[1] ?? '';
  return `${part('name')} ${part('args')}`;
}
