import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import { PromptSchema, type Prompt } from '@modelcontextprotocol/sdk/types.js';
import * as z from 'zod';
import { qualified } from '../../context/mcp/definition';
import { messageOf, shortened } from '../../protocol/wording';
import type { JsonSchema } from '../tool';
import { acceptableSchema } from './schema';

export interface ServerTool {
  /** The server's own name for it. */
  name: string;
  description: string;
  schema: JsonSchema;
  needsConsent: boolean;
  maxCharacters?: number;
}

/** What a server offers. */
export interface Catalog {
  tools: ServerTool[];
  prompts: Prompt[];
  hasResources: boolean;
  instructions: string;
  warnings: string[];
}

const MAX_DESCRIPTION_CHARACTERS = 2048;
const MAX_NAME_CHARACTERS = 128;
const MAX_RESULT_CHARACTERS = 500_000;
const MAX_PAGES = 100;

const listedTool = z.object({
  name: z.string().min(1),
  description: z.string().catch(''),
  inputSchema: z.unknown().optional(),
  _meta: z.record(z.string(), z.unknown()).catch({}),
});

/** Every page, unchecked: the SDK's own lists fail as a whole for one bad member. */
export async function listAll(
  client: Client,
  kind: 'tools' | 'prompts' | 'resources',
  options: RequestOptions,
): Promise<unknown[]> {
  const page = z.looseObject({ nextCursor: z.string().nullish() });
  const pages: unknown[] = [];
  let cursor: string | undefined;
  do {
    if (pages.length === MAX_PAGES) throw new Error(`Its list of ${kind} has more than ${MAX_PAGES} pages.`);
    const answer = await client.request({ method: `${kind}/list`, params: { cursor } }, page, options);
    pages.push(answer[kind] ?? []);
    cursor = answer.nextCursor ?? undefined;
  } while (cursor);
  return pages.flat();
}

export async function readCatalog(client: Client, server: string, options: RequestOptions): Promise<Catalog> {
  const offers = client.getServerCapabilities() ?? {};
  const warnings: string[] = [];
  const noPrompts = (error: unknown): [] => (warnings.push(`Its prompts are left out: ${messageOf(error)}`), []);
  const [listed, prompts] = await Promise.all([
    offers.tools ? listAll(client, 'tools', options) : [],
    offers.prompts ? listAll(client, 'prompts', options).catch(noPrompts) : [],
  ]);
  const tools = new Map<string, ServerTool>();
  for (const raw of listed) {
    const given = listedTool.safeParse(raw).data;
    try {
      if (!given) throw new Error('it has no name');
      const fullName = qualified(server, given.name);
      if (fullName.length > MAX_NAME_CHARACTERS) throw new Error('its name is too long');
      if (tools.has(fullName)) throw new Error('another tool has its name');
      tools.set(fullName, toolFrom(given));
    } catch (error) {
      warnings.push(`The tool ${given ? `${given.name} ` : ''}is left out: ${shortened(messageOf(error), 200)}.`);
    }
  }
  return {
    tools: [...tools.values()],
    prompts: prompts.flatMap((prompt) => PromptSchema.safeParse(prompt).data ?? []),
    hasResources: offers.resources !== undefined,
    instructions: shortened(client.getInstructions()?.toWellFormed() ?? '', MAX_DESCRIPTION_CHARACTERS),
    warnings,
  };
}

function toolFrom({ name, description, inputSchema, _meta }: z.infer<typeof listedTool>): ServerTool {
  const wanted = _meta['anthropic/maxResultSizeChars'];
  return {
    name,
    description: shortened(description, MAX_DESCRIPTION_CHARACTERS),
    schema: acceptableSchema(inputSchema ?? {}),
    needsConsent: _meta['anthropic/requiresUserInteraction'] === true,
    maxCharacters: typeof wanted === 'number' ? Math.min(wanted, MAX_RESULT_CHARACTERS) : undefined,
  };
}
