import * as z from 'zod';
import type { HookEvent } from '../../context/hooks/hooks';

/** What a handler gave back, in the terms of a command. */
export interface HookReply {
  /** An exit status, or the name of the signal that ended it. */
  status: number | string;
  stdout: string;
  stderr: string;
}

/** What one hook asks for. */
export interface HookAnswer {
  /** Why it objects. What that stops depends on the event. */
  objection?: string;
  permission?: { verdict: 'allow' | 'ask'; reason?: string };
  updatedInput?: Record<string, unknown>;
  updatedOutput?: unknown;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  /** Why the turn is to end. */
  halt?: string;
  /** Fields that Redline does not act on. */
  ignored?: string[];
}

const NO_REASON = 'It gave no reason.';
const text = z.string().nullish();
const input = z.record(z.string(), z.unknown()).nullish();
const requestSchema = z.object({
  behavior: z.enum(['allow', 'deny']),
  updatedInput: input,
  message: text,
  interrupt: z.boolean().nullish(),
});
const specificSchema = z.object({
  hookEventName: text,
  permissionDecision: z.enum(['allow', 'deny', 'ask', 'defer']).nullish(),
  permissionDecisionReason: text,
  updatedInput: input,
  updatedToolOutput: z.unknown().optional(),
  updatedMCPToolOutput: z.unknown().optional(),
  additionalContext: text,
  decision: requestSchema.loose().nullish(),
});
const outputSchema = z.object({
  continue: z.boolean().nullish(),
  stopReason: text,
  systemMessage: text,
  suppressOutput: z.unknown().optional(),
  decision: z.enum(['approve', 'block']).nullish(),
  reason: text,
  hookSpecificOutput: specificSchema.loose().nullish(),
});

/** Throws if the hook failed, which blocks nothing. */
export function answerIn(event: HookEvent, { status, stdout, stderr }: HookReply): HookAnswer {
  const printed = stdout.trim();
  const isJson = printed.startsWith('{') && printed.endsWith('}');
  if (status === 2) {
    let said: HookAnswer = {};
    try {
      if (isJson) said = jsonAnswer(event, printed);
    } catch {
      // The exit code decides, whatever was printed.
    }
    const objection = event === 'PermissionRequest' ? undefined : stderr.trim() || NO_REASON;
    return { message: said.message, halt: said.halt, objection: said.objection ?? objection };
  }
  const speaksPlainly = event === 'UserPromptSubmit' || event === 'SessionStart';
  if (isJson) return jsonAnswer(event, printed);
  if (status === 0) return speaksPlainly && printed ? { context: printed } : {};
  throw new Error(`It ended with ${typeof status === 'number' ? 'exit code ' : ''}${status}. ${stderr.trim()}`.trim());
}

function jsonAnswer(event: HookEvent, printed: string): HookAnswer {
  const { data, error } = outputSchema.loose().safeParse(JSON.parse(printed));
  if (!data) throw new Error(`Its output is not valid. ${z.prettifyError(error)}`);
  const specific = data.hookSpecificOutput ?? {};
  if (specific.hookEventName && specific.hookEventName !== event)
    throw new Error(`Its output is for ${specific.hookEventName}.`);
  const request = event === 'PermissionRequest' ? specific.decision : undefined;
  const older = data.decision && ({ approve: 'allow', block: 'deny' } as const)[data.decision];
  const verdict = (event === 'PreToolUse' ? specific.permissionDecision : request?.behavior) ?? older;
  const reason = specific.permissionDecisionReason || request?.message || data.reason || undefined;
  const unknownIn = (given: object, { shape }: z.ZodObject): string[] =>
    Object.keys(given).filter((key) => !(key in shape));
  return {
    objection: verdict === 'deny' ? (reason ?? NO_REASON) : undefined,
    // Redline cannot put a call off, so the user decides it.
    permission: verdict && verdict !== 'deny' ? { verdict: verdict === 'allow' ? 'allow' : 'ask', reason } : undefined,
    updatedInput: request?.updatedInput ?? specific.updatedInput ?? undefined,
    updatedOutput: specific.updatedToolOutput ?? specific.updatedMCPToolOutput,
    context: specific.additionalContext || undefined,
    message: data.systemMessage || undefined,
    halt: data.continue === false || request?.interrupt ? data.stopReason || reason || NO_REASON : undefined,
    ignored: [
      ...unknownIn(data, outputSchema),
      ...unknownIn(specific, specificSchema),
      ...unknownIn(request ?? {}, requestSchema),
    ],
  };
}
