import type { Attachment } from '../protocol/attachments';
import type { Fact } from './entries';

/** A message is logged again when it leaves the queue or is sent anew. Its images are written the first time only. */
export class LoggedImages {
  private readonly data = new Map<string, string>();

  /** The fact as it is written. */
  packed<Given extends Fact>(fact: Given): Given {
    return withImages(fact, (image) => [this.data.has(image.hash) ? { ...image, data: '' } : image]);
  }

  /** The fact as it was given, which also notes its images as written. One that a damaged line held is left out. */
  unpacked<Given extends Fact>(fact: Given): Given {
    return withImages(fact, (image) => {
      if (image.data) this.data.set(image.hash, image.data);
      const data = this.data.get(image.hash);
      return data ? [{ ...image, data }] : [];
    });
  }
}

type Image = Extract<Attachment, { kind: 'image' }>;

function withImages<Given extends Fact>(fact: Given, change: (image: Image) => Image[]): Given {
  if (fact.type !== 'user' && fact.type !== 'queued') return fact;
  const attachments = fact.message.attachments.flatMap((given): Attachment[] =>
    given.kind === 'image' ? change(given) : [given],
  );
  return { ...fact, message: { ...fact.message, attachments } };
}
