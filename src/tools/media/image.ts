import type Anthropic from '@anthropic-ai/sdk';
import { once } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { imageMeta, type ImageMeta } from 'image-meta';

export type MediaBlock = Anthropic.TextBlockParam | Anthropic.ImageBlockParam;
type MediaType = Anthropic.Base64ImageSource['media_type'];

/** Once a request holds more than 20 images, the API refuses it for any one that is larger. */
const MAX_SIDE = 2000;
/** Well under the limit for one image, because every image is sent again with each request, which has a limit too. */
const MAX_BYTES = 1_500_000;
const MAX_SOURCE_BYTES = 50 * 2 ** 20;
/** Scaling takes about 15 bytes of memory a pixel. */
const MAX_SOURCE_PIXELS = 50_000_000;
const PATIENCE_MS = 60_000;
const MEDIA_TYPES: Record<string, MediaType | undefined> = {
  png: 'image/png',
  jpg: 'image/jpeg',
  gif: 'image/gif',
  webp: 'image/webp',
};

/** One image at a time, so that many large ones cannot add up in memory. */
let queue: Promise<unknown> = Promise.resolve();

/**
 * The gate that every image passes on its way to the model, whatever its name or sender claims it to be. It never
 * throws: what cannot be sent becomes a text that names `source`. Load this module with `import()`.
 */
export async function admitImage(bytes: Uint8Array, source: string): Promise<MediaBlock[]> {
  const omitted = (why: string): MediaBlock[] => [{ type: 'text', text: `[The image ${source} is left out: ${why}.]` }];
  if (bytes.length > MAX_SOURCE_BYTES) return omitted(`it is larger than ${MAX_SOURCE_BYTES / 2 ** 20} MB`);
  const meta = metaOf(bytes);
  const mediaType = MEDIA_TYPES[meta?.type ?? ''];
  if (!meta || !mediaType) return omitted('it is not a PNG, JPEG, GIF or WebP image');
  const size = `${meta.width}×${meta.height}`;
  if (meta.width * meta.height > MAX_SOURCE_PIXELS)
    return omitted(`at ${size} it has more than ${MAX_SOURCE_PIXELS / 1e6} megapixels`);

  const fitting = queue.then(() => fit(bytes, meta));
  queue = fitting.catch(() => {});
  const fitted = await fitting.catch(() => undefined);
  if (!fitted) return omitted('it could not be decoded, so it may be damaged');
  const data = Buffer.from(fitted.bytes ?? bytes).toString('base64');
  const image: MediaBlock = { type: 'image', source: { type: 'base64', media_type: fitted.type ?? mediaType, data } };
  if (Math.max(meta.width, meta.height) <= MAX_SIDE) return [image];
  return [image, { type: 'text', text: `[${source} is scaled from ${size} to ${fitted.width}×${fitted.height}.]` }];
}

export function isImage(bytes: Uint8Array): boolean {
  return MEDIA_TYPES[metaOf(bytes)?.type ?? ''] !== undefined;
}

function metaOf(bytes: Uint8Array): ImageMeta | undefined {
  try {
    return imageMeta(bytes);
  } catch {
    return undefined;
  }
}

/** Without `bytes`, the original will do. */
interface Fitted {
  width: number;
  height: number;
  type?: MediaType;
  bytes?: Uint8Array;
}

/** In a thread of its own, which keeps the editor responsive and gives all its memory back when it ends. */
async function fit(bytes: Uint8Array, { type, orientation = 1 }: ImageMeta): Promise<Fitted> {
  const workerData = { bytes, orientation, isPhoto: type === 'jpg', maxSide: MAX_SIDE, maxBytes: MAX_BYTES };
  const worker = new Worker(path.join(import.meta.dirname, 'image-worker.js'), {
    workerData,
    execArgv: [],
    stderr: true,
  });
  try {
    const [fitted] = (await once(worker, 'message', { signal: AbortSignal.timeout(PATIENCE_MS) })) as [Fitted];
    return fitted;
  } finally {
    await worker.terminate();
  }
}
