import fs from 'node:fs';
import path from 'node:path';
import { read, startTools } from '../../support/tools';

export const lines = (...words) => words.map((word) => `${word}\n`).join('');
export const TEN = lines(...'abcdefghij');
/** Enough for a scan to pack them into its baseline, as it does in any real project. */
export const crowd = (count = 210, folder = 'crowd') =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`${folder}/${n}.txt`, `file ${n}\n`]));

/** Rewinding for a driven conversation. Messages count from 0, and from the end when negative. */
export function rewinding(redline) {
  const { conversation, items, handle, status } = redline;
  const idOf = (index) => items('user').at(index).id;
  return {
    ...redline,
    rewind: (index = -1, scope = 'both') => conversation.checkpoints.rewind(idOf(index), scope),
    async preview(index = -1) {
      await handle({ type: 'previewRewind', messageId: idOf(index) });
      return status().rewindPreview;
    },
    undoRewind: () => conversation.checkpoints.undoRewind(),
    shown: (stage = 'applied') =>
      redline
        .changes(stage)
        .map(({ label, kind }) => `${kind} ${label}`)
        .sort(),
  };
}

export const afterReading = (call) => (call.name === 'Edit' ? [read(call.input.file_path), call] : [call]);

/** Edits apply at once, and commands are allowed. Each edit comes with the read that it needs. */
export async function startRewind(files = {}, options = {}) {
  const redline = await startTools(files, { mode: 'acceptEdits', ...options });
  return {
    ...rewinding(redline),
    run: (...calls) => redline.run(...calls.flatMap(afterReading)),
    turn: (...steps) => redline.turn(...steps.map((step) => [step].flat().flatMap(afterReading))),
    exactly: () => exactly(redline.root),
    async reopen() {
      await redline.conversation.close();
      return rewinding(await redline.open(redline.conversation.id));
    },
  };
}

/** Every file's bytes and run bit, and every link's target. */
function exactly(folder) {
  const entries = fs.readdirSync(folder, { withFileTypes: true }).map((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return [entry.name, exactly(file)];
    if (entry.isSymbolicLink()) return [entry.name, `-> ${fs.readlinkSync(file)}`];
    return [entry.name, `${fs.statSync(file).mode & 0o100 ? 'runs ' : ''}${fs.readFileSync(file, 'latin1')}`];
  });
  return Object.fromEntries(entries);
}

/** A command that runs `first`, waits for the test, and then runs `last`. */
export function pausing({ base }, first, last = 'true') {
  const [reached, released] = ['reached', 'released'].map((name) => path.join(base, name));
  return {
    command: `${first}; touch ${reached}; until [ -e ${released} ]; do sleep 0.02; done; ${last}`,
    hasPaused: () => fs.statSync(reached),
    release: () => fs.writeFileSync(released, ''),
  };
}
