import type { JSX } from 'preact';
import { panel } from '../state';

/** Names the project's files as people do, and lets any other path break after a separator. */
export function NoticeText({ text }: { text: string }): JSX.Element {
  const { folder } = panel.value;
  const inFolder = folder && new RegExp(`(?<=^|[\\s("'])${folder.replace(/\W/g, '\\$&')}[\\\\/](?=\\S)`, 'g');
  const parts = (inFolder ? text.replace(inFolder, '') : text).split(/(?<=\w[\\/])/);
  return <>{parts.map((part, index) => [index > 0 && <wbr />, part])}</>;
}
