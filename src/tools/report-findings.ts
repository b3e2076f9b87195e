import * as z from 'zod';
import { counted } from '../protocol/wording';
import { defineTool, type Tool } from './tool';

const finding = z.object({
  file: z.string().min(1),
  line: z.int().positive().optional(),
  summary: z.string().min(1).describe('The fault, in one sentence'),
  failure_scenario: z.string().describe('The input or state that shows it, and what goes wrong'),
  severity: z.string().optional(),
  category: z.string().optional(),
  verdict: z.string().optional(),
});

export const reportFindingsTool: Tool = defineTool({
  name: 'ReportFindings',
  deferred: true,
  description:
    'Show the results of a code review as a list that jumps to the code. Worst first; none is a fine result.',
  schema: z.object({ findings: z.array(finding).max(200), level: z.string().optional() }),
  prepare: ({ findings }) => ({
    subject: counted(findings.length, 'finding'),
    access: {},
    run: () =>
      Promise.resolve({
        content: 'The user sees the list, so do not repeat it.',
        card: { kind: 'findings', findings },
      }),
  }),
});
