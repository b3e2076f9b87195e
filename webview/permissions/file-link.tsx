import type { JSX } from 'preact';
import { send } from '../channel';

/** Enough of a settings file's path to know it by. */
export function shortName(file: string): string {
  return /(\.claude[\\/])?[^\\/]*$/.exec(file)![0];
}

export function FileLink({ file }: { file: string }): JSX.Element {
  return (
    <button class="plain file-link" title={file} onClick={() => send({ type: 'openFile', path: file })}>
      {shortName(file)}
    </button>
  );
}
