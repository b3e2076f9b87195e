import * as z from 'zod';

const shared = {
  timeout: z.number().positive().optional(),
  statusMessage: z.string().optional(),
  if: z.string().optional(),
  once: z.boolean().optional(),
  onFailure: z.string().optional(),
  description: z.unknown().optional(),
};
export const HANDLERS = {
  command: z.object({
    ...shared,
    type: z.literal('command'),
    command: z.string().min(1),
    args: z.array(z.string()).optional(),
    shell: z.enum(['bash', 'powershell']).optional(),
    async: z.boolean().optional(),
  }),
  http: z.object({
    ...shared,
    type: z.literal('http'),
    url: z.string().regex(/^https?:\/\/./, 'An http or https address is expected'),
    headers: z.record(z.string(), z.string()).optional(),
    allowedEnvVars: z.array(z.string()).optional(),
  }),
  prompt: z.object({ ...shared, type: z.literal('prompt'), prompt: z.string().min(1), model: z.string().optional() }),
};
export type Handler<Type extends keyof typeof HANDLERS = keyof typeof HANDLERS> = z.infer<(typeof HANDLERS)[Type]>;
