// Calls and results in the shapes that hooks written for Claude Code expect.
import { isObject } from '../../protocol/values';
import type { ToolOutcome } from '../../tools/tool';
import type { Paths } from '../../workspace/paths';
import type { Call } from '../permissions/gate';

const PATH_FIELDS = ['file_path', 'notebook_path', 'new_path'];

export function inputOf({ name, input, prepared }: Call, paths: Paths): unknown {
  if (!isObject(input) || name.startsWith('mcp__')) return input;
  const { reads = [], edits = [] } = prepared.access;
  const files = [...edits, ...reads];
  const absolute = ([key, value]: [string, unknown]): [string, unknown] => {
    if (!PATH_FIELDS.includes(key) || typeof value !== 'string') return [key, value];
    // In a worktree a relative path starts elsewhere, and the call knows where.
    return [key, files.length === 1 ? files[0]!.named : paths.resolveAsRead(value).named];
  };
  return Object.fromEntries(Object.entries(input).map(absolute));
}

export function responseOf(name: string, given: unknown, { content, shown, edits, seen }: ToolOutcome): unknown {
  const input = isObject(given) ? given : {};
  const filePath = input.file_path ?? input.notebook_path;
  const text = textOf(content);
  const blocks = typeof content === 'string' ? [{ type: 'text', text }] : content;
  const originalFile = edits?.[0]?.before;
  switch (name) {
    case 'Bash':
      // The two streams reach Redline as one.
      return { stdout: shown ?? text, stderr: '', interrupted: false, isImage: false };
    case 'Write':
      return { type: originalFile === null ? 'create' : 'update', filePath, content: input.content, success: true };
    case 'Edit': {
      const { old_string: oldString, new_string: newString, replace_all: replaceAll = false } = input;
      return { filePath, oldString, newString, replaceAll, success: true };
    }
    case 'Read':
      return { type: 'text', file: { filePath, content: [seen].flat()[0]?.text ?? text } };
    case 'Agent':
      return { status: 'completed', content: blocks };
    default:
      return name.startsWith('mcp__') ? blocks : { filePath, content: text, success: true };
  }
}

/** The text of a result, or of what a hook put in its place. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join('\n');
  if (!isObject(value)) return JSON.stringify(value) ?? '';
  if (typeof value.stdout === 'string') return textOf([value.stdout, value.stderr]);
  if (value.source !== undefined) return '';
  return textOf(value.text ?? value.content ?? value.file ?? JSON.stringify(value));
}
