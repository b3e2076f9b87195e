import * as vscode from 'vscode';
import type { Finding, Place, Query, Replacement } from '../../../workspace/language';
import { realPath } from '../../../workspace/paths';
import { namedPath } from '../documents';
import { textAt } from './background';

type Handler = (uri: vscode.Uri, position: vscode.Position, name: string) => Promise<Finding[]>;

export const queryHandlers: Record<Query, Handler> = {
  goToDefinition: locations('vscode.executeDefinitionProvider'),
  goToImplementation: locations('vscode.executeImplementationProvider'),
  findReferences: locations('vscode.executeReferenceProvider'),

  async hover(uri, position) {
    const hovers = await ask<vscode.Hover>('vscode.executeHoverProvider', uri, position);
    const texts = hovers.flatMap(({ contents }) =>
      contents.map((part) => (typeof part === 'string' ? part : part.value)),
    );
    return texts.flatMap((text) => (text.trim() ? { text: text.trim() } : []));
  },

  async documentSymbol(uri) {
    const flatten = (symbols: vscode.DocumentSymbol[], container: string): Finding[] =>
      symbols
        .toSorted((a, b) => a.range.start.compareTo(b.range.start))
        .flatMap(({ name, kind, selectionRange, children }) => [
          ...found(uri, selectionRange, symbolText(kind, container + name)),
          ...flatten(children, `${container}${name}.`),
        ]);
    return flatten(await ask('vscode.executeDocumentSymbolProvider', uri), '');
  },

  async workspaceSymbol(_uri, _position, query) {
    const symbols = await ask<vscode.SymbolInformation>('vscode.executeWorkspaceSymbolProvider', query);
    return symbols.flatMap(({ location, kind, name }) => found(location.uri, location.range, symbolText(kind, name)));
  },

  async incomingCalls(uri, position) {
    const calls = await callsOf<vscode.CallHierarchyIncomingCall>('vscode.provideIncomingCalls', uri, position);
    return calls.flatMap(({ from, fromRanges }) =>
      fromRanges.flatMap((range) => found(from.uri, range, `in ${symbolText(from.kind, from.name)}`)),
    );
  },

  async outgoingCalls(uri, position) {
    const calls = await callsOf<vscode.CallHierarchyOutgoingCall>('vscode.provideOutgoingCalls', uri, position);
    return calls.flatMap(({ to }) => found(to.uri, to.selectionRange, symbolText(to.kind, to.name)));
  },
};

export async function replacementsFor(
  uri: vscode.Uri,
  position: vscode.Position,
  newName: string,
): Promise<Replacement[]> {
  const edit = await vscode.commands.executeCommand<vscode.WorkspaceEdit | undefined>(
    'vscode.executeDocumentRenameProvider',
    uri,
    position,
    newName,
  );
  const inFile = async ([target, edits]: [vscode.Uri, vscode.TextEdit[]]): Promise<Replacement[]> => {
    const path = edits[0] && placeAt(target, edits[0].range)?.path;
    const text = path ? await textAt(path) : undefined;
    if (!path || text === undefined) {
      if (edits.length === 0) return [];
      throw new Error(`Nothing was renamed: it would change ${target.path}, which cannot be edited.`);
    }
    const starts = [0, ...[...text.matchAll(/\r\n?|\n/g)].map(({ index, 0: end }) => index + end.length)];
    const offsetOf = ({ line, character }: vscode.Position): number => (starts[line] ?? text.length) + character;
    return edits.map(({ range: { start, end }, newText }) => {
      const oldText = text.slice(offsetOf(start), offsetOf(end));
      return { path, line: start.line + 1, character: start.character + 1, oldText, newText };
    });
  };
  return (await Promise.all((edit?.entries() ?? []).map(inFile))).flat();
}

/** Nothing for an address that is no file. */
export function placeAt(uri: vscode.Uri, { start }: vscode.Range): Place | undefined {
  const named = namedPath(uri);
  return named ? { path: realPath(named), line: start.line + 1, character: start.character + 1 } : undefined;
}

function found(uri: vscode.Uri, range: vscode.Range, text?: string): Finding[] {
  const place = placeAt(uri, range);
  return place ? [{ place, text }] : [];
}

function locations(command: string): Handler {
  return async (uri, position) =>
    (await ask<vscode.Location | vscode.LocationLink>(command, uri, position)).flatMap((location) =>
      'targetUri' in location
        ? found(location.targetUri, location.targetSelectionRange ?? location.targetRange)
        : found(location.uri, location.range),
    );
}

async function callsOf<Call>(command: string, uri: vscode.Uri, position: vscode.Position): Promise<Call[]> {
  const [item] = await ask<vscode.CallHierarchyItem>('vscode.prepareCallHierarchy', uri, position);
  return item ? ask(command, item) : [];
}

async function ask<Result>(command: string, ...args: unknown[]): Promise<Result[]> {
  return (await vscode.commands.executeCommand<Result[] | undefined>(command, ...args)) ?? [];
}

function symbolText(kind: vscode.SymbolKind, name: string): string {
  return `${vscode.SymbolKind[kind].toLowerCase()} ${name}`;
}
