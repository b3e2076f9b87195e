import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { counted, shortened } from '../../protocol/wording';
import type { MediaBlock } from '../media/image';
import type { ToolOutcome } from '../tool';

export interface ResultLimits {
  /** Names an image that cannot be sent. */
  source: string;
  maxCharacters: number;
  outputFolder: string;
}

const PREVIEW_CHARACTERS = 2000;
const MAX_IMAGES = 10;

const optional = z.string().optional().catch(undefined);
const fields = { uri: optional, mimeType: optional, text: optional, blob: optional };
const partSchema = z
  .object({ ...fields, type: optional, name: optional, data: optional, resource: z.object(fields).optional() })
  .catch({});

/** The parts of a tool's result, or a resource's contents, as the model can take them. */
export async function outcomeOf(parts: unknown, limits: ResultLimits): Promise<ToolOutcome> {
  const blocks: MediaBlock[] = [];
  for (const raw of [parts ?? []].flat()) {
    const images = blocks.filter((block) => block.type === 'image').length;
    blocks.push(...(await blocksOf(raw, limits, images < MAX_IMAGES)));
  }
  const images = blocks.filter((block) => block.type === 'image');
  const whole = blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
  const text = (await fitted(whole, limits)).toWellFormed();
  if (images.length === 0) return { content: text.trim() ? text : 'The result is empty.' };
  return { content: [...(text.trim() ? [{ type: 'text' as const, text }] : []), ...images], shown: text };
}

export function textOf(raw: unknown): string {
  const { resource, ...part } = partSchema.parse(raw);
  const { type, text, uri, name } = { ...part, ...resource };
  if (text !== undefined) return resource ? `[Resource ${uri}]\n${text}` : text;
  if (type === 'resource_link') return `[Resource ${name}: ${uri}]`;
  return `[Content of the type ${type ?? 'unknown'} is left out.]`;
}

async function blocksOf(raw: unknown, limits: ResultLimits, takesImage: boolean): Promise<MediaBlock[]> {
  const { resource, ...part } = partSchema.parse(raw);
  const { type, uri, mimeType = '', blob, data = blob } = { ...part, ...resource };
  if (data === undefined) return [{ type: 'text', text: textOf(raw) }];
  const bytes = Buffer.from(data, 'base64');
  if (takesImage && (type === 'image' || mimeType.startsWith('image/')))
    return (await import('../media/image')).admitImage(bytes, uri ?? `from ${limits.source}`);
  const file = await save(bytes, /^\w+\/(\w{1,8})$/.exec(mimeType)?.[1] ?? 'bin', limits);
  return [{ type: 'text', text: `[${counted(bytes.length, 'byte')} of ${mimeType || 'data'} are in ${file}]` }];
}

async function fitted(text: string, limits: ResultLimits): Promise<string> {
  if (text.length <= limits.maxCharacters) return text;
  const file = await save(text, 'txt', limits);
  const start = shortened(text, Math.min(PREVIEW_CHARACTERS, limits.maxCharacters));
  return `${start}\n[The result has ${counted(text.length, 'character')}. Read or search all of it in ${file}]`;
}

async function save(content: string | Buffer, ending: string, { outputFolder }: ResultLimits): Promise<string> {
  const file = path.join(outputFolder, `${randomUUID()}.${ending}`);
  await fs.promises.mkdir(outputFolder, { recursive: true, mode: 0o700 });
  await fs.promises.writeFile(file, content, { mode: 0o600 });
  return file;
}
