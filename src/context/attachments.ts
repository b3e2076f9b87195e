import path from 'node:path';
import type { Attachment, Chip } from '../protocol/attachments';
import { figure } from '../protocol/figures';
import { counted } from '../protocol/wording';
import type { ContextItem } from '../store/entries';
import type { Paths } from '../workspace/paths';
import { reminder, tagged } from './tags';

const MAX_ATTACHED_CHARACTERS = 100_000;
const ROOM_FOR_NOTE = 100;

export function chipOf(id: string, attachment: Attachment, paths: Paths): Chip {
  const { kind } = attachment;
  switch (kind) {
    case 'selection': {
      const lines = lineRange(attachment);
      const detail = [`${paths.label(attachment.path)}, lines ${lines}`, attachment.where].filter(Boolean).join(', ');
      return {
        id,
        kind,
        label: `${nameOf(attachment.path)}:${lines}`,
        detail,
        path: attachment.path,
        line: attachment.startLine,
      };
    }
    case 'openFile': {
      const detail = `${paths.label(attachment.path)}: its name and the cursor's line`;
      return { id, kind, label: nameOf(attachment.path), detail, path: attachment.path, line: attachment.line };
    }
    case 'tabs': {
      const detail = `The names of:\n${attachment.paths.map((file) => paths.label(file)).join('\n')}`;
      return { id, kind, label: counted(attachment.paths.length, 'other tab'), detail };
    }
    case 'image':
      return { id, kind, label: attachment.label, detail: 'An image' };
    case 'text':
      return { id, kind, label: attachment.label, detail: attachment.text.slice(0, 300) };
  }
}

/** What the editor shows is keyed, so that it is sent only when it has changed. */
export function attachmentItems(attachments: Attachment[], paths: Paths): ContextItem[] {
  return attachments.flatMap((attachment): ContextItem | [] => {
    switch (attachment.kind) {
      case 'image':
        return []; // It is part of the message itself.
      case 'selection': {
        const attributes = { path: paths.label(attachment.path), lines: lineRange(attachment), in: attachment.where };
        return {
          layer: 4,
          label: 'Selection',
          file: attachment.path,
          why: 'Selected when the message was sent',
          text: tagged('ide_selection', bounded(attachment.text), attributes),
        };
      }
      case 'openFile': {
        const text = tagged('ide_opened_file', `${paths.label(attachment.path)}, cursor on line ${attachment.line}`);
        return { key: 'openFile', layer: 4, label: 'Open file', file: attachment.path, why: 'The active editor', text };
      }
      case 'tabs': {
        const text = reminder(`Other open tabs: ${attachment.paths.map((file) => paths.label(file)).join(', ')}`);
        return { key: 'tabs', layer: 4, label: 'Open tabs', why: 'Their names only', text };
      }
      case 'text':
        return {
          layer: 4,
          label: attachment.label,
          why: 'Attached to the message',
          text: tagged('attachment', bounded(attachment.text), { name: attachment.label }),
        };
    }
  });
}

function nameOf(file: string): string {
  return path.basename(file).replace(/^untitled:/, '');
}

function lineRange({ startLine, endLine }: { startLine: number; endLine: number }): string {
  return startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;
}

/** A text that was cut fits within the limit with its note, so it may pass through here again. */
export function bounded(text: string): string {
  if (text.length <= MAX_ATTACHED_CHARACTERS + ROOM_FOR_NOTE) return text.replaceAll('\r\n', '\n');
  const kept = text.slice(0, MAX_ATTACHED_CHARACTERS).replaceAll('\r\n', '\n').toWellFormed();
  const rest = counted(text.length - MAX_ATTACHED_CHARACTERS, 'more character');
  return `${kept}\n[${rest} left out; the limit is ${figure(MAX_ATTACHED_CHARACTERS)}]`;
}
