import type { Submission } from '../review/review';

/** The gate's answer. `message` is for the model, and `brief` for the user. */
export type Clearance =
  | { go: false; message: string; brief: string }
  | {
      go: true;
      /** Present when the call's edits are to be staged rather than applied. */
      stage?: Submission['stage'];
      mayReveal: (path: string) => boolean;
    };

export function refused(message: string, brief: string): Clearance {
  return { go: false, message, brief };
}

export function denied(reason: string, advice = ''): Clearance {
  return refused(`Denied: ${reason} ${advice}`.trim(), `denied: ${reason}`);
}

export function declined(reason?: string): Clearance {
  const advice = reason ? `Their reason: ${reason}` : 'Do not try it another way; go on without it, or ask them.';
  return refused(`The user declined this call. ${advice}`, 'denied');
}

export function sentBack(reason?: string): Clearance {
  const message =
    'Not run, because the user rejected or altered your edits. What they kept, changed and refused follows.';
  return refused(reason ? `${message} They add: ${reason}` : message, 'sent back');
}
