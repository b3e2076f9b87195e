// A language service knows only documents that are open, so files are opened for it, without a tab.
import fs from 'node:fs/promises';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import { statOf } from '../../../workspace/disk';
import { documentAt, tabUris, uriOf } from '../documents';

export const POLL_MS = 20;
const MAX_BYTES = 2 * 2 ** 20;
const JUST_WRITTEN_MS = 5000;

const opened = new WeakSet<vscode.TextDocument>();
/** The true languages of the documents whose file is gone. */
const retired = new WeakMap<vscode.TextDocument, string>();

/** The user's own document. Editing one that only a service needs would open a tab and run a formatter. */
export function bufferAt(path: string): vscode.TextDocument | undefined {
  const document = documentAt(path);
  return document && isOnlyInBackground(document) ? undefined : document;
}

function isOnlyInBackground(document: vscode.TextDocument): boolean {
  return opened.has(document) && !document.isDirty && !tabUris().some((uri) => uri.fsPath === document.uri.fsPath);
}

/** Nothing for a file that is missing, binary or very large. */
export async function openDocument(path: string): Promise<vscode.TextDocument | undefined> {
  const known = documentAt(path);
  if (known?.isUntitled) return known;
  try {
    if (!isOpenable(path)) return undefined;
    if (known) return known;
    const document = await vscode.workspace.openTextDocument(uriOf(path));
    opened.add(document);
    return document;
  } catch {
    return undefined;
  }
}

/** What `openDocument` would hold. Opening hundreds of documents keeps the editor and the service busy for long. */
export async function textAt(path: string): Promise<string | undefined> {
  const known = documentAt(path);
  if (known) return known.getText();
  try {
    return isOpenable(path) ? await vscode.workspace.decode(await fs.readFile(path), { uri: uriOf(path) }) : undefined;
  } catch {
    return undefined;
  }
}

function isOpenable(path: string): boolean {
  const stats = statOf(path);
  return !!stats?.isFile() && stats.size <= MAX_BYTES;
}

/** Opening one can make the editor close an older one, which is then opened again. */
export async function openTogether(
  paths: string[],
  signal: AbortSignal,
): Promise<(vscode.TextDocument | undefined)[] | undefined> {
  while (!signal.aborted) {
    const documents = await Promise.all(paths.map(openDocument));
    if (!documents.some((document) => document?.isClosed)) return documents;
    await pause(POLL_MS);
  }
  return undefined;
}

/** A document cannot be closed, and while it is open its service takes a deleted file for present. */
export async function retireDeleted(): Promise<void> {
  for (const document of vscode.workspace.textDocuments.filter((document) => opened.has(document))) {
    const language = retired.get(document);
    const isGone = !statOf(document.fileName);
    if (language && !isGone) retired.delete(document);
    else if (!language && isGone && isOnlyInBackground(document)) retired.set(document, document.languageId);
    else continue;
    await vscode.languages.setTextDocumentLanguage(document, language ?? 'plaintext');
  }
}

/** The editor reloads a document a moment after its file is written. Says whether all of them have caught up. */
export async function catchUp(documents: vscode.TextDocument[], signal: AbortSignal): Promise<boolean> {
  // Other languages do not matter, and a growing log would never catch up.
  const familyOf = ({ languageId }: vscode.TextDocument): string => languageId.replace(/^(java|type)(script).*/, '$2');
  const families = new Set(documents.map(familyOf));
  const isJustWritten = (document: vscode.TextDocument): boolean =>
    document.uri.scheme === 'file' &&
    families.has(familyOf(document)) &&
    Date.now() - (statOf(document.fileName)?.mtimeMs ?? 0) < JUST_WRITTEN_MS;
  for (const document of new Set([...documents, ...vscode.workspace.textDocuments.filter(isJustWritten)])) {
    while (await isBehind(document)) {
      if (signal.aborted) return false;
      await pause(POLL_MS);
    }
  }
  return true;
}

async function isBehind(document: vscode.TextDocument): Promise<boolean> {
  if (document.isDirty || document.isUntitled || document.isClosed) return false;
  const bytes = await fs.readFile(document.fileName).catch(() => undefined);
  const holds = (text: string): boolean => text.replace(/\r\n?/g, '\n') === document.getText().replaceAll('\r\n', '\n');
  if (!bytes || holds(bytes.toString())) return false;
  return !holds(await vscode.workspace.decode(bytes, { encoding: document.encoding }));
}
