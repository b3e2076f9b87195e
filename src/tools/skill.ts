import * as z from 'zod';
import { defineTool, type Tool } from './tool';

export interface FoundSkill {
  name: string;
  /** What it would allow or run besides, for the user to agree to. */
  grants?: string;
  /** Gives its text. */
  load(argument: string, signal: AbortSignal): Promise<string>;
}

/** `find` throws for a skill that the model may not use. */
export function skillTool(find: (name: string) => Promise<FoundSkill>): Tool {
  return defineTool({
    name: 'Skill',
    description:
      'Load one of the skills listed in a reminder, and then follow it. Do so before you start on a task that its ' +
      'description fits. A /command that the user typed is loaded already.',
    schema: z.object({ skill: z.string().trim().min(1), args: z.string().optional() }),
    async prepare({ skill: given, args = '' }) {
      const skill = await find(given.replace(/^\//, ''));
      const subject = `${skill.name} ${args}`.trim();
      const grants = skill.grants ? { reason: skill.grants, rule: `Skill(${skill.name} *)` } : undefined;
      return {
        subject,
        access: { ruleSubject: subject, grants },
        run: async ({ signal }) => ({ content: await skill.load(args.trim(), signal) }),
      };
    },
  });
}
