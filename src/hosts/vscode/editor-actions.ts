// Messages and attachments that come from the editor's menus. None of them touches the user's draft.
import * as vscode from 'vscode';
import type { Agent } from '../../compose';
import { chipOf } from '../../context/attachments';
import type { Attachment } from '../../protocol/attachments';
import { realPath } from '../../workspace/paths';
import type { ChatPanel } from './chat-panel';
import { linesOf, namedPath } from './documents';
import type { EditorContext } from './editor-context';
import { CHAT_VIEW } from './names';
import type { FixRequest } from './quick-fix';

const CONTEXT_LINES = 3;

export class EditorActions {
  constructor(
    private readonly chat: ChatPanel,
    private readonly editorContext: EditorContext,
    private readonly agent: Agent,
  ) {}

  explain(): Promise<void> {
    return this.send('Explain this code.', this.selections());
  }

  async addToChat(): Promise<void> {
    for (const attachment of this.selections()) await this.chat.controller.pinSelection(attachment);
    await showChat();
  }

  async fix({ uri, diagnostics }: FixRequest): Promise<void> {
    const path = realPath(namedPath(uri)!);
    const place = (range: vscode.Range): string => `${this.agent.paths.label(path)}:${range.start.line + 1}`;
    const range = diagnostics.map((diagnostic) => diagnostic.range).reduce((all, next) => all.union(next));
    const ask = `Fix the ${diagnostics.length > 1 ? 'problems' : 'problem'} at ${place(range)}.`;
    // A message can quote the file, so it is held back with the file's lines.
    if (!(await this.agent.mayAttach(path))) return this.send(ask, []);
    const document = await vscode.workspace.openTextDocument(uri);
    const around = document.validateRange(
      new vscode.Range(Math.max(range.start.line - CONTEXT_LINES, 0), 0, range.end.line + CONTEXT_LINES + 1, 0),
    );
    // What a language service says is not the user's own word, so it goes as an attachment.
    const problems = diagnostics.map(({ range, source, message }): Attachment => ({
      kind: 'text',
      label: message.split('\n')[0]!.slice(0, 80),
      text: `${place(range)} ${source ? `(${source}) ` : ''}${message}`,
    }));
    await this.send(ask, [
      { kind: 'selection', path, ...linesOf(around), text: document.getText(around) },
      ...problems,
    ]);
  }

  private selections(): Attachment[] {
    const selections = this.editorContext.selections();
    if (selections.length === 0) throw new Error('Select some text first.');
    return selections;
  }

  private async send(text: string, attachments: Attachment[]): Promise<void> {
    const chips = attachments.map((attachment, index) => chipOf(`editor-${index}`, attachment, this.agent.paths));
    (await this.chat.controller.conversation()).send({ text, attachments, chips });
    await showChat();
  }
}

function showChat(): Thenable<unknown> {
  return vscode.commands.executeCommand(`${CHAT_VIEW}.focus`, { preserveFocus: true });
}
