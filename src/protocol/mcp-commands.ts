// Apart from mcp.ts, so that the panel's bundle needs no zod.
import * as z from 'zod';
import { SAVED_SCOPES } from './mcp';

export const mcpCommands = [
  z.object({ type: z.literal('refreshServers') }),
  /** `target` is a command line or an address. */
  z.object({ type: z.literal('addServer'), name: z.string(), target: z.string(), scope: z.enum(SAVED_SCOPES) }),
  z.object({
    type: z.literal('manageServer'),
    name: z.string(),
    action: z.enum(['reconnect', 'disable', 'enable', 'remove', 'signIn', 'signOut']),
  }),
] as const;

export type McpCommand = z.infer<(typeof mcpCommands)[number]>;
