import * as z from 'zod';

/** Part of `answer`: with an allowing choice, makes it last. */
export const rememberSchema = z.object({
  scope: z.enum(['conversation', 'always']),
  /** The prompt's rules, as the user left them. If one is no rule, an error shows and the prompt stays. */
  rules: z.array(z.string()).min(1),
});

/** `quote` is the passage of the plan that a comment is about, if it is about one. */
const planComment = z.object({ quote: z.string().optional(), text: z.string() });
export type PlanComment = z.infer<typeof planComment>;

export const permissionCommands = [
  z.object({
    type: z.literal('answerPlan'),
    id: z.string(),
    /** `plan` keeps planning; any other approves. */
    mode: z.enum(['auto', 'acceptEdits', 'default', 'plan']),
    comments: z.array(planComment).optional(),
  }),
  /** The plan's document has changed, or the comments in it have. These are all of them. */
  z.object({ type: z.literal('annotatePlan'), id: z.string(), comments: z.array(planComment) }),
  /** Approves those of `status.untrusted` that were on screen. */
  z.object({ type: z.literal('trustFolder'), fingerprints: z.array(z.string()) }),
  /** `/add-dir`: the folder counts as workspace in this conversation. */
  z.object({ type: z.literal('addDirectory'), path: z.string().min(1) }),
  /** Approves one of `status.recentlyDenied` once, and asks the agent to make the call again. */
  z.object({ type: z.literal('retryDenied'), id: z.string() }),
  /** Reads the settings again, as `/permissions` should when it opens. */
  z.object({ type: z.literal('refreshPermissions') }),
] as const;
