// The package's public face. Its declarations are shipped as they stand, so its types refer to no other file.
import { runQuery } from './run';

export interface QueryOptions {
  prompt: string;
  /** The project folder. The default is the process's. */
  cwd?: string;
  /** In place of `process.env`, for credentials, `HOME` and the agent's commands. */
  env?: Record<string, string | undefined>;
  /** A model id, or `opus`, `sonnet`, `haiku` or `fable`. */
  model?: string;
  /** It is never inherited from an earlier query. `bypassPermissions` needs the user's opt-in in their settings. */
  permissionMode?: 'plan' | 'default' | 'acceptEdits' | 'auto' | 'dontAsk' | 'bypassPermissions';
  /** Allow rules, such as `Bash(npm test)`. */
  allowedTools?: string[];
  /** Deny rules. */
  disallowedTools?: string[];
  /** The only tools that the agent has, beside `customTools`. */
  tools?: string[];
  customTools?: CustomTool[];
  /** Stands in for the user. Without it, whatever would need an answer is denied. If it throws, the query does. */
  approve?: (request: ApprovalRequest) => Approval | Promise<Approval>;
  /** The id of a conversation to go on with. */
  resume?: string;
  /** Trusts the folder's own allow rules, hooks and servers as they are now. */
  trust?: boolean;
  signal?: AbortSignal;
}

/** It runs in your process, and so needs no approval. Deny and ask rules on its name still hold. */
export interface CustomTool {
  name: string;
  description: string;
  /** A JSON Schema of an object. Input that does not fit goes back to the model. `format` is not checked. */
  inputSchema: Record<string, unknown>;
  /** What it returns, or the message of what it throws, goes to the model. */
  run: (input: Record<string, unknown>, context: { signal: AbortSignal }) => string | Promise<string>;
}

export type ApprovalRequest =
  /** `subject` is the command, path or address. */
  | { kind: 'call'; tool: string; subject: string; reason: string }
  /** A staged change to one file, asked for before a command could see it, or else at the end. `null` is no file. */
  | { kind: 'change'; path: string; movedFrom?: string; before: string | null; after: string | null; warning?: string }
  /** Approving leaves plan mode for `default`. */
  | { kind: 'plan'; text: string };

/** A refusal may give the model a reason. */
export type Approval = boolean | { refuse: string };

export type QueryEvent =
  | { type: 'start'; conversationId: string }
  /** The next piece of a reply, or of the model's thinking. */
  | { type: 'text' | 'thinking'; text: string }
  | { type: 'toolStart'; id: string; name: string; subject: string }
  | { type: 'toolEnd'; id: string; name: string; subject: string; state: 'done' | 'failed' | 'refused'; output: string }
  /** A request failed and is sent again, so the pieces of its reply do not count. */
  | { type: 'retry'; reason: string }
  | { type: 'notice'; level: 'info' | 'warning' | 'error'; text: string }
  | QueryResult;

/** Always the last event. */
export interface QueryResult {
  type: 'result';
  conversationId: string;
  status: 'done' | 'interrupted' | 'failed';
  /** The final answer or, after a failure, its cause. */
  text: string;
  /** Of the whole conversation. */
  costUsd: number;
}

export interface Query extends AsyncIterable<QueryEvent> {
  /** Ends the request and the running tool. Leaving the loop does too. */
  interrupt(): void;
}

/** Runs one turn, starting when it is first iterated. */
export function query(options: QueryOptions): Query {
  const stopper = new AbortController();
  const events = runQuery(options, AbortSignal.any([stopper.signal, options.signal ?? stopper.signal]));
  return { interrupt: () => stopper.abort(), [Symbol.asyncIterator]: () => events };
}
