// Shorthand for tests in which the model does nothing but call tools.
import fs from 'node:fs';
import path from 'node:path';
import { call } from '../fake/server';
import { startAgent } from './agent';

export const read = (file_path, more = {}) => call('Read', { file_path, ...more });
export const write = (file_path, content) => call('Write', { file_path, content });
export const edit = (file_path, old_string, new_string, more = {}) =>
  call('Edit', { file_path, old_string, new_string, ...more });
export const move = (file_path, new_path) => call('Move', { file_path, new_path });
export const remove = (file_path) => call('Delete', { file_path });
export const glob = (pattern, more = {}) => call('Glob', { pattern, ...more });
export const grep = (pattern, more = {}) => call('Grep', { pattern, ...more });
export const bash = (command, more = {}) => call('Bash', { command, ...more });

/** `startAgent`, with commands and reads allowed everywhere. */
export async function startTools(files = {}, options = {}) {
  const redline = await startAgent({ files, settings: { permissions: { allow: ['Bash', 'Read'] } }, ...options });
  /** Runs the calls in one step. Gives their results, an error behind "Error: ". */
  async function run(...calls) {
    await redline.turn(calls);
    return calls.map(redline.fake.resultOf).map(({ text, isError }) => (isError ? `Error: ${text}` : text));
  }
  return {
    ...redline,
    run,
    last: async (...calls) => (await run(...calls)).at(-1),
    /** What the model hears at the start of the next turn. */
    async news() {
      await redline.turn();
      return redline.fake.newest();
    },
    /** Every file of the project with its text, and every empty folder. */
    tree() {
      const entries = fs.readdirSync(redline.root, { recursive: true }).flatMap((name) => {
        const file = path.join(redline.root, name);
        if (!fs.statSync(file).isDirectory()) return [[name, redline.read(name)]];
        return fs.readdirSync(file).length === 0 ? [[name, 'empty folder']] : [];
      });
      return Object.fromEntries(entries);
    },
  };
}
