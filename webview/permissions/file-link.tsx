import type { JSX } from 'preact';
import { EditorLink } from '../editor-link';

/** Enough of a settings file's path to know it by. */
export function shortName(file: string): string {
  return /(\.claude[\\/])?[^\\/]*$/.exec(file)![0];
}

export function FileLink({ file }: { file: string }): JSX.Element {
  return (
    <EditorLink class="file-link" title={file} opens={{ type: 'openFile', path: file }}>
      {shortName(file)}
    </EditorLink>
  );
}
