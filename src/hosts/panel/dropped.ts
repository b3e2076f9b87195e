import path from 'node:path';
import type { Conversation } from '../../agent/conversation';
import type { Attachment } from '../../protocol/attachments';
import type { CommandOf } from '../../protocol/commands';
import { admitImage, isImage } from '../../tools/media/image';
import { decode } from '../../workspace/encoding';
import { hashOf } from '../../workspace/hash';
import type { Paths } from '../../workspace/paths';
import { notAttached } from './tray';

/** A pasted or dropped file, of which the panel knows only the name and the bytes. */
export async function attachmentOf(
  { name, base64 }: CommandOf<'attach'>,
  { permissions }: Conversation,
  paths: Paths,
): Promise<Attachment> {
  const label = path.basename(name);
  const bytes = Buffer.from(base64, 'base64');
  if (!permissions.mayQuote(path.join(paths.folder, label))) throw notAttached(label);
  if (isImage(bytes)) {
    const [block] = await admitImage(bytes, label);
    if (block?.type === 'image' && block.source.type === 'base64') {
      const { data, media_type: mediaType } = block.source;
      return { kind: 'image', label, mediaType, data, hash: hashOf(data) };
    }
    if (block?.type === 'text') throw new Error(block.text.slice(1, -1));
  }
  const { text, format } = await decode(bytes);
  if (format.binary || text.startsWith('%PDF-'))
    throw new Error(`${label} is neither text nor a PNG, JPEG, GIF or WebP image. Mention its path with @ instead.`);
  return { kind: 'text', label, text };
}
