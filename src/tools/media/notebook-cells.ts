// Changes a notebook's JSON in place, so that no other cell, number or escape is written anew.
import { randomUUID } from 'node:crypto';
import { findNodeAtLocation, getNodeValue, parseTree, type Node } from 'jsonc-parser';
import { splitLines } from '../../workspace/lines';
import { idOf, parseNotebook } from './notebook';

export interface CellEdit {
  new_source: string;
  cell_id?: string;
  cell_type?: 'code' | 'markdown';
  edit_mode?: 'replace' | 'insert' | 'delete';
}

const FIRST_MINOR_WITH_IDS = 5;

/** Gives the new text of the file, and what the model needs to know besides. */
export function editCell(text: string, edit: CellEdit): { after: string; remark: string } {
  const { cell_id, cell_type, edit_mode = 'replace' } = edit;
  const notebook = parseNotebook(text);
  if (!notebook) throw new Error('This is not a valid notebook of format 4. Change it as text, with Edit.');
  const ids = notebook.cells.map(idOf);
  const index = cell_id === undefined ? -1 : ids.indexOf(cell_id);
  if (index < 0 && (cell_id !== undefined || edit_mode !== 'insert'))
    throw new Error(`cell_id must be one of: ${ids.slice(0, 200).join(', ')}`);
  if (index !== ids.lastIndexOf(cell_id ?? '')) throw new Error(`Several cells have the id ${cell_id}. Use Edit.`);

  const json = new JsonText(text);
  const list = findNodeAtLocation(parseTree(text)!, ['cells'])!;
  const lines = splitLines(edit.new_source.replaceAll('\r\n', '\n'));
  const renumbered = notebook.cells.some((cell) => !cell.id) ? 'The ids of later cells have shifted by one.' : '';
  if (edit_mode === 'delete') return { after: json.remove(list, index), remark: renumbered };
  if (edit_mode === 'insert') {
    if (!cell_type) throw new Error('A new cell needs a cell_type.');
    const id = notebook.nbformat_minor >= FIRST_MINOR_WITH_IDS ? randomUUID().slice(0, 8) : undefined;
    const after = json.insert(list, index + 1, cellOf(cell_type, lines, { id }));
    return { after, remark: `The new cell is ${id ?? `cell-${index + 1}`}. ${renumbered}`.trim() };
  }

  const cell = list.children![index]!;
  if (cell_type && cell_type !== notebook.cells[index]!.cell_type)
    return { after: json.replace(cell, cellOf(cell_type, lines, getNodeValue(cell) as object)), remark: '' };
  const source = findNodeAtLocation(cell, ['source'])!;
  const remark = notebook.cells[index]!.outputs.length > 0 ? 'Its outputs are still those of the old source.' : '';
  return { after: json.replace(source, source.type === 'string' ? lines.join('') : lines), remark };
}

/** With its keys in Jupyter's order. Only code may have outputs. */
function cellOf(type: string, source: string[], { id, metadata = {} }: { id?: string; metadata?: unknown }): object {
  if (type !== 'code') return { cell_type: type, id, metadata, source };
  return { cell_type: type, execution_count: null, id, metadata, outputs: [], source };
}

/** Writes values with the indentation and line ends that the text already has. */
class JsonText {
  private readonly lineEnd: string;
  private readonly step: string;

  constructor(private readonly text: string) {
    [, this.lineEnd = '', this.step = ''] = /^\s*\{(\r?\n)([ \t]*)/.exec(text) ?? [];
  }

  replace(node: Node, value: unknown): string {
    return this.splice(node.offset, endOf(node), this.format(value, node));
  }

  insert(list: Node, index: number, value: unknown): string {
    const items = list.children!;
    const neighbour = items[index - 1] ?? items[0];
    if (!neighbour) return this.replace(list, [value]);
    const [item, comma] = [this.format(value, neighbour), `,${this.breakLike(neighbour)}`];
    if (index === 0) return this.splice(neighbour.offset, neighbour.offset, item + comma);
    return this.splice(endOf(neighbour), endOf(neighbour), comma + item);
  }

  remove(list: Node, index: number): string {
    const [previous, item, next] = [index - 1, index, index + 1].map((at) => list.children![at]);
    if (next) return this.splice(item!.offset, next.offset, '');
    return previous ? this.splice(endOf(previous), endOf(item!), '') : this.replace(list, []);
  }

  private format(value: unknown, place: Node): string {
    return JSON.stringify(value, null, this.step).replaceAll('\n', this.breakLike(place));
  }

  /** A line end, and the indentation of the line on which `node` starts. */
  private breakLike({ offset }: Node): string {
    return this.lineEnd + /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset))![0];
  }

  private splice(start: number, end: number, inserted: string): string {
    return this.text.slice(0, start) + inserted + this.text.slice(end);
  }
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}
