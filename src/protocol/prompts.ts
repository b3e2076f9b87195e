import type { FileChange } from './changes';
import type { PlanComment } from './permission-commands';

/** A question that holds up the turn until the user answers. */
export type Prompt = CallPrompt | PlanPrompt | QuestionsPrompt;

export interface Question {
  question: string;
  multiSelect?: boolean;
  options: { label: string; description?: string; preview?: string }[];
}

/** The agent asks the user to choose. Settled by `answerQuestions`. */
export interface QuestionsPrompt {
  kind: 'questions';
  id: string;
  questions: Question[];
}

/** One card settles both things that a call can wait for: the review, and permission. Settled by `answer`. */
export interface CallPrompt {
  kind: 'call';
  id: string;
  tool: string;
  /** The subagent that makes the call. */
  agent?: string;
  subject: string;
  /** The model's own words on what the call is for. */
  purpose?: string;
  /** Why permission is needed. Absent when the call waits for the review alone. */
  reason?: string;
  /** Absent where no rule could allow the call, so that it can only be allowed once. */
  remember?: {
    /** The allow rules to show, editable, for "this conversation" and "always". */
    rules: string[];
    /** Where "always" saves them. Absent with no folder open. */
    file?: string;
  };
  /** The pending files that the call could see. Allowing the call accepts them. */
  pending: string[];
  /** The user refused or altered something that the model has not heard of, so sending back is the default. */
  afterRefusal: boolean;
}

/** The agent has a plan and wants to leave plan mode. Settled by `answerPlan`. */
export interface PlanPrompt {
  kind: 'plan';
  id: string;
  /** The plan in Markdown, with the user's edits as of the last `annotatePlan`. */
  text: string;
  /** The same as a file, for `openFile`. What it holds at the answer counts, saved or not. */
  path: string;
  /** Those made in the document. They go to the model however the plan is answered. */
  comments: PlanComment[];
  /** The modes that approving can lead to. Naming `plan` instead keeps planning. */
  nextModes: ('auto' | 'acceptEdits' | 'default')[];
}

/** Of the changes that a call waits for, those that allowing it accepts and those that need a decision of their own. */
export function awaitedChanges(
  prompt: CallPrompt,
  changes: FileChange[],
): Record<'accepted' | 'undecided', FileChange[]> {
  const waitsFor = new Set(prompt.pending);
  const pending = changes.filter(({ stage, path }) => stage === 'pending' && waitsFor.has(path));
  const undecided = pending.filter((change) => change.ownClickReason || change.stale.length > 0);
  return { accepted: pending.filter((change) => !undecided.includes(change)), undecided };
}

export const PLAN_APPROVALS = [
  ['default', 'Yes, review edits'],
  ['acceptEdits', 'Yes, accept edits'],
  ['auto', 'Yes, in auto mode'],
] as const;
