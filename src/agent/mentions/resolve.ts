import { randomUUID } from 'node:crypto';
import path from 'node:path';
import { bounded } from '../../context/attachments';
import { tagged } from '../../context/tags';
import type { ToolItem } from '../../protocol/items';
import { counted, messageOf } from '../../protocol/wording';
import type { ContextItem } from '../../store/entries';
import { readTool } from '../../tools/read';
import { statOf } from '../../workspace/disk';
import type { EditorSources } from '../../workspace/editor-sources';
import { hashOf } from '../../workspace/hash';
import { isUntitled, withSlashes, type ResolvedPath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import type { Journal } from '../journal';
import { mayAttach } from '../permissions/decide';
import { asResolved, guardOn, readConcern } from '../permissions/files';
import type { Permissions } from '../permissions/permissions';
import type { Policy } from '../permissions/policy';
import { placesOf } from './locate';
import { mentionsIn, type Mention, type Reading } from './parse';
import { TOPICS, type Topic } from './topics';

export interface MentionOptions {
  journal: Journal;
  permissions: Permissions;
  workspace: Workspace;
  sources?: EditorSources;
  env: NodeJS.ProcessEnv;
  trusted: () => boolean;
  interactive: boolean;
}

interface Content extends Pick<ContextItem, 'text' | 'media'>, Pick<ToolItem, 'brief' | 'path' | 'line'> {}

interface Target {
  /** For the model, a name that its tools resolve. */
  label: string;
  /** For the user, if they wrote another. */
  written?: string;
  read: () => Promise<Content>;
}

const MAX_WORDS_TRIED = 500;
const MAX_CHARACTERS = 400_000;
const MAX_LISTED_FILES = 300;
const LISTING_PATIENCE_MS = 10_000;

/** What the user's newest words mention. Each thing that is attached, or is not, shows in the transcript. */
export async function mentionItems(words: string[], options: MentionOptions): Promise<ContextItem[]> {
  const { journal, permissions } = options;
  const resolver = new Resolver(options, await permissions.policy());
  const targets = words
    .flatMap(mentionsIn)
    .slice(0, MAX_WORDS_TRIED)
    .flatMap((mention) => resolver.targetOf(mention) ?? []);
  const items: ContextItem[] = [];
  let characters = 0;
  for (const { label, written = label, read } of new Map(targets.map((target) => [target.label, target])).values()) {
    try {
      if (characters > MAX_CHARACTERS) throw new Error('The mentions before it hold over 400,000 characters.');
      const { text, media, ...shown } = await read();
      characters += text.length;
      const body = tagged('mention', text, { name: label });
      items.push({
        layer: 4,
        label: `@${label}`,
        file: shown.path,
        why: 'Mentioned in the message',
        text: body,
        media,
      });
      const item = { kind: 'tool', id: randomUUID(), name: 'Attached', state: 'done', subject: written } as const;
      journal.record({ type: 'shown', item: { ...item, ...shown, text: '' } });
    } catch (error) {
      journal.notify('warning', `@${written} was not attached. ${messageOf(error)}`);
    }
  }
  return items;
}

class Resolver {
  constructor(
    private readonly options: MentionOptions,
    private readonly policy: Policy,
  ) {}

  targetOf({ readings, deliberate }: Mention): Target | undefined {
    const { paths, search } = this.options.workspace;
    for (const { name, lines } of readings) {
      const topic = lines ? undefined : TOPICS.get(name);
      if (topic) return { label: name, read: () => this.readTopic(topic) };
      const file = placesOf(name, paths).find(({ real }) => isUntitled(real) || search.exists(real));
      if (!file) continue;
      const label = paths.label(file.named) + (lines ? `#${lines.first}-${lines.last}` : '');
      const written = paths.roots.length > 1 ? name : undefined;
      return { label, written, read: () => this.readPath(file, lines) };
    }
    const missing = (): Promise<Content> => Promise.reject(new Error('There is no such file.'));
    return deliberate ? { label: readings.at(-1)!.name, read: missing } : undefined;
  }

  private readonly mayReveal = (file: string): boolean => !guardOn(asResolved(file), this.policy);

  private async readTopic(topic: Topic): Promise<Content> {
    if (topic.needsEditor && !this.options.sources) throw new Error('It needs an editor.');
    return { text: bounded(await topic.read(this.options, (file) => mayAttach(asResolved(file), this.policy))) };
  }

  private async readPath(file: ResolvedPath, lines: Reading['lines']): Promise<Content> {
    const { workspace, journal, interactive } = this.options;
    const concern = readConcern(file, this.policy);
    // Naming a file outside the workspace is the user's consent, but an unattended message may be piped from anywhere.
    if (concern && !(interactive && mayAttach(file, this.policy))) throw new Error(concern.reason);
    const isFolder =
      statOf(file.real)?.isDirectory() ?? !(isUntitled(file.real) || workspace.staged.affecting(file.real));
    if (isFolder) return this.list(file.real);

    const range = lines && { offset: lines.first, limit: lines.last - lines.first + 1 };
    const call = await readTool(workspace).prepare({ file_path: file.real, ...range });
    const { content, brief, seen } = await call.run({
      signal: new AbortController().signal,
      onOutput: () => {},
      seenHash: () => undefined,
      unreadOf: () => [],
      mayReveal: this.mayReveal,
    });
    const known = lines ? [] : [seen ?? []].flat();
    for (const { path, text, unread } of known) journal.record({ type: 'seen', path, hash: hashOf(text), unread });
    const parts = typeof content === 'string' ? [{ type: 'text', text: content } as const] : content;
    const text = parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
    const media = parts.filter((part) => part.type === 'image' || part.type === 'document');
    return { text, media: media.length > 0 ? media : undefined, brief, path: file.real, line: lines?.first };
  }

  private async list(folder: string): Promise<Content> {
    const signal = AbortSignal.timeout(LISTING_PATIENCE_MS);
    const { lines } = await this.options.workspace.search.run(['--files'], folder, { namesOnly: true, signal });
    const shallowest = lines
      .map((line) => ({ file: line.path, depth: line.path.split(path.sep).length }))
      .sort((first, second) => first.depth - second.depth);
    const rows = shallowest
      .slice(0, MAX_LISTED_FILES)
      .filter(({ file }) => this.mayReveal(file))
      .map(({ file }) => withSlashes(path.relative(folder, file)))
      .sort();
    if (lines.length > MAX_LISTED_FILES) rows.push(`[${lines.length - MAX_LISTED_FILES} more. Use Glob.]`);
    return { text: rows.join('\n') || 'The folder is empty.', brief: counted(lines.length, 'file'), path: folder };
  }
}
