import { edit, read, startTools } from '../../support/tools';

export const LINES = 'one\ntwo\nthree\nfour\nfive\n';

/** The file `f`, with its first and last lines staged in capitals. */
export async function startWithTwoHunks(options = {}) {
  const redline = await startTools({ f: LINES }, options);
  await redline.run(read('f'), edit('f', 'one', 'ONE'), edit('f', 'five', 'FIVE'));
  return {
    ...redline,
    /** Saves a text of the user's own, which a host's file watcher would report. */
    async save(text, name = 'f') {
      redline.write(name, text);
      await redline.conversation.review.refresh();
    },
  };
}
