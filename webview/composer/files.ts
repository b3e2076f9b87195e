import { signal } from '@preact/signals';
import { MAX_ATTACHED_BYTES } from '../../src/protocol/input';
import { send } from '../channel';

export const fileProblem = signal<string>();

let reading: Promise<void> = Promise.resolve();
let unread = 0;

/** A message that is sent right after a paste must not overtake its files. */
export function afterFiles(action: () => void): void {
  if (unread > 0) void reading.then(action);
  else action();
}

export function onPaste(event: ClipboardEvent): void {
  const { files, types } = event.clipboardData!;
  // Office programs put a picture of the copied text beside the text.
  if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
  event.preventDefault();
  attach(files);
}

export function onDragOver(event: DragEvent): void {
  if (event.dataTransfer!.types.some((type) => type === 'Files' || type.endsWith('uri-list'))) event.preventDefault();
}

/** The editor's own files come as addresses, and become mentions. Others come as bytes. */
export function onDrop(event: DragEvent): void {
  const dropped = event.dataTransfer!;
  const list = dropped.getData('application/vnd.code.uri-list') || dropped.getData('text/uri-list');
  const uris = list.split(/\r?\n/).filter((uri) => /^(file|vscode-remote):/.test(uri));
  if (uris.length === 0 && dropped.files.length === 0) return;
  event.preventDefault();
  if (dropped.files.length > 0) attach(dropped.files);
  else send({ type: 'mentionUris', uris });
}

function attach(files: FileList): void {
  fileProblem.value = undefined;
  for (const file of Array.from(files)) {
    unread++;
    reading = reading
      .then(async () => send({ type: 'attach', name: file.name, base64: await base64Of(file) }))
      .catch((error: Error) => void (fileProblem.value = `${file.name} was not attached. ${error.message}`))
      .finally(() => unread--);
  }
}

function base64Of(file: File): Promise<string> {
  if (file.size > MAX_ATTACHED_BYTES) throw new Error(`It is larger than ${MAX_ATTACHED_BYTES / 2 ** 20} MB.`);
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve((reader.result as string).split(',')[1] ?? '');
    reader.onerror = () => reject(new Error('It is a folder, or cannot be read.'));
    reader.readAsDataURL(file);
  });
}
