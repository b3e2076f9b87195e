import type * as z from 'zod';
import type { Source, ToolCard } from '../protocol/cards';
import type { ResultContent } from '../store/entries';
import type { Unread } from '../store/unread';
import type { FileEdit } from '../workspace/change-set';
import type { ResolvedPath } from '../workspace/paths';
import type { CommandFacts } from './shell/facts';

/** What a call would do. Permission is decided from these facts alone; a call with none needs no permission. */
export interface Access {
  reads?: ResolvedPath[];
  /** Files that the call would change through the change set. */
  edits?: ResolvedPath[];
  /** A shell command, which works on the disk and so cannot see staged edits. */
  command?: CommandFacts;
  /** It reaches the network. `host` is what `Tool(domain:...)` rules match. */
  network?: { host?: string };
  /** Redline cannot see what it does, as with an MCP tool. It needs permission, and waits for the review. */
  opaque?: boolean;
  /** An opaque call that writes only in a worktree, so what changes in the project meanwhile is not its doing. */
  isolated?: boolean;
  /** Its maker wants a person to approve each call, whatever the mode and the rules. */
  needsConsent?: boolean;
  /** What `Tool(specifier)` rules match, such as a subagent's type, or a skill's name and arguments. */
  ruleSubject?: string;
  /** It widens what later calls may do, so it needs permission. `rule` would give that. */
  grants?: { reason: string; rule: string };
}

/** It reads and writes the project's files by itself, past the editor and the change set. */
export function worksOnDisk({ command, opaque, isolated }: Access): boolean {
  return Boolean(command ?? (opaque && !isolated));
}

export interface RunContext {
  /** Absent where Redline itself runs the tool. */
  callId?: string;
  signal: AbortSignal;
  onOutput: (text: string) => void;
  /** The hash of the text that the model last saw of a file. */
  seenHash: (path: string) => string | undefined;
  unreadOf: (path: string) => Unread;
  /** Whether a file that the call came across, but did not name, may be shown to the model. */
  mayReveal: (path: string) => boolean;
}

interface SeenFile {
  path: string;
  text: string;
  /** Absent after an edit to a part, which shows the model nothing more. */
  unread?: Unread;
}

export interface ToolOutcome {
  /** For the model. */
  content: ResultContent;
  failed?: boolean;
  /** For the user, beside the call. */
  brief?: string;
  /** For the user, when the call is opened. The default is the content. */
  shown?: string;
  /** For the user, in place of the call's line. */
  card?: ToolCard;
  sources?: Source[];
  /** A tool never writes. The core stages or applies these. */
  edits?: FileEdit[];
  /** The texts of files that the model now knows, once any edits have gone through. */
  seen?: SeenFile | SeenFile[];
}

/** A part of a file, as Read gives it. */
export type Page = ToolOutcome & Pick<SeenFile, 'unread'>;

export interface PreparedCall {
  subject: string;
  purpose?: string;
  /** Names an opaque call in the list of what a rewind cannot take back. The default is the subject. */
  label?: string;
  /** The file, and line, that a click on the call opens. */
  path?: string;
  line?: number;
  access: Access;
  /** A thrown error goes to the model, so its message says how to do better. */
  run(context: RunContext): Promise<ToolOutcome>;
}

/** Whether the same tool, called with this input, would run with no prompt and past no hook. */
export type RunsUnasked = (input: unknown, access: Access) => Promise<boolean>;

export type JsonSchema = Record<string, unknown>;

export interface Tool<Input = unknown> {
  name: string;
  description: string;
  /** With a raw JSON schema, input reaches `prepare` unchecked. */
  schema: z.ZodType<Input> | JsonSchema;
  /** Listed by name only, until the model loads it with ToolSearch. */
  deferred?: boolean;
  /** Changes nothing, so it may run beside others of its kind. */
  readOnly?: boolean;
  /** The model has begun to write a call, which may yet be refused. What is slow to load can start now. */
  warmUp?(): Promise<unknown>;
  /** Resolves paths and parses commands. It reads no file's content, because permission is still open. */
  prepare(input: Input, runsUnasked?: RunsUnasked): PreparedCall | Promise<PreparedCall>;
}

/** Ties the type of `prepare`'s input to the schema. */
export function defineTool<Input>(tool: Tool<Input>): Tool {
  return tool;
}
