import * as z from 'zod';
import type { Question } from '../protocol/prompts';
import { defineTool, type Tool } from './tool';

/** Gives one answer a question, or nothing if the user passed. */
export type AskUser = (questions: Question[], signal: AbortSignal) => Promise<string[] | undefined>;

const option = z.object({
  label: z.string().min(1),
  description: z.string().optional(),
  preview: z.string().optional(),
});
const question = z.object({
  question: z.string().min(1),
  header: z.string().optional().describe('A word or two'),
  multiSelect: z.boolean().optional(),
  options: z.array(option).min(2).max(4),
});

export function askUserTool(ask: AskUser): Tool {
  return defineTool({
    name: 'AskUserQuestion',
    deferred: true,
    description:
      'Ask the user to choose, when the choice is theirs and you cannot find the answer. Put the option that you ' +
      'recommend first. They can always write their own answer.',
    schema: z.object({ questions: z.array(question).min(1).max(4) }),
    prepare: ({ questions }) => ({
      subject: questions.map((asked) => asked.question).join(' '),
      access: {},
      async run({ signal }) {
        const answers = await ask(questions, signal);
        if (!answers) return { content: 'The user did not answer. Go on with your best judgement.', brief: 'skipped' };
        const lines = questions.map((asked, index) => `${asked.question}\nAnswer: ${answers[index] || '(none)'}`);
        return { content: lines.join('\n\n'), brief: answers.filter(Boolean).join('; ') };
      },
    }),
  });
}
