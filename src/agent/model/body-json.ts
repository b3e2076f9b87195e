import type Anthropic from '@anthropic-ai/sdk';

type Message = Anthropic.MessageParam;
type Bytes = Blob | Buffer<ArrayBuffer>;

/** `fetch` sends each part of a Blob on its own, so old messages are joined in blocks of this many. */
const BLOCK_MESSAGES = 64;

const serialised = new WeakMap<Message, Buffer>();
/** By their first message. */
const blocks = new WeakMap<Message, { members: Message[]; blob: Blob }>();

/**
 * Serialises each message once, so that a step costs little more in a long conversation than in a short one.
 * Blobs are joined without copying, and `fetch` copies one only once, where it copies a Buffer twice.
 */
export function jsonOf({ messages, ...rest }: Anthropic.MessageCreateParamsStreaming): Bytes {
  // The history still adds to what follows the last reply.
  const settled = messages.findLastIndex((message) => message.role === 'assistant') + 1;
  const parts: Bytes[] = [Buffer.from(`${JSON.stringify(rest).slice(0, -1)},"messages":[`)];
  for (let start = 0; start < messages.length; start += BLOCK_MESSAGES) {
    if (start > 0) parts.push(Buffer.from(','));
    parts.push(blockOf(messages.slice(start, start + BLOCK_MESSAGES), settled - start));
  }
  parts.push(Buffer.from(']}'));
  // A short request is quicker to copy than to read from a Blob.
  return parts.every((part) => Buffer.isBuffer(part)) ? Buffer.concat(parts) : new Blob(parts);
}

/** The first `settled` of them will not change. */
function blockOf(members: Message[], settled: number): Bytes {
  const isFinal = settled >= BLOCK_MESSAGES;
  const known = blocks.get(members[0]!);
  if (isFinal && known?.members.every((message, index) => message === members[index])) return known.blob;
  const pieces = members.map((message, index) => {
    const bytes = serialised.get(message) ?? Buffer.from(`,${JSON.stringify(message)}`);
    if (isFinal) serialised.delete(message);
    else if (index < settled) serialised.set(message, bytes);
    return bytes;
  });
  const joined = Buffer.concat(pieces).subarray(1);
  if (!isFinal) return joined;
  const blob = new Blob([joined]);
  blocks.set(members[0]!, { members, blob });
  return blob;
}
