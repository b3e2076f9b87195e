import * as z from 'zod';

/** A running command or a schedule, as the panel shows it. */
export interface JobInfo {
  id: string;
  kind: 'foreground' | 'own' | 'background' | 'monitor' | 'schedule';
  /** The row of the call that started it. */
  callId?: string;
  label: string;
  /** The command, or the scheduled prompt. */
  text: string;
  /** The end of a command's output. */
  tail?: string;
  /** When a schedule is next due. */
  dueAt?: number;
}

export const jobCommands = [
  /** Also cancels a schedule. */
  z.object({ type: z.literal('stopJob'), id: z.string() }),
  z.object({ type: z.literal('moveToBackground'), id: z.string() }),
] as const;

/** The command is typed there, and not run. */
export const openInTerminal = z.object({
  type: z.literal('openInTerminal'),
  command: z.string(),
  directory: z.string(),
});

/** The command of a message such as `!git status`. A Markdown image is a message. */
export function ownCommandIn(text: string): string | undefined {
  return /^!(?![[!])\s*(\S.*)$/s.exec(text)?.[1]?.trimEnd();
}

/** A line end would run the command, and other control characters would edit it or hide a part. */
export function isSafeToType(command: string): boolean {
  return !/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/u.test(command);
}
