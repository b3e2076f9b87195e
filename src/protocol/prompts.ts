/** A question that holds up the turn until the user answers. */
export type Prompt = CallPrompt;

/** One card settles both things that a call can wait for: the review, and permission. */
export interface CallPrompt {
  kind: 'call';
  id: string;
  tool: string;
  subject: string;
  /** The model's own words on what the call is for. */
  purpose?: string;
  /** Why permission is needed. Absent when the call waits for the review alone. */
  reason?: string;
  /** The pending files that the call could see. Allowing the call accepts them. */
  pending: string[];
  /** The user refused or altered something that the model has not heard of, so sending back is the default. */
  afterRefusal: boolean;
}
