import type Anthropic from '@anthropic-ai/sdk';
import * as z from 'zod';
import type { JsonSchema, Tool } from '../tools/tool';

const declared = new WeakMap<Tool['schema'], Anthropic.Tool.InputSchema>();

export function definitionOf(tool: Tool): Anthropic.Tool {
  return { name: tool.name, description: tool.description.toWellFormed(), input_schema: inputSchema(tool) };
}

/** Input for a raw schema is left to whoever wrote that schema to check. */
export function parseInput(tool: Tool, input: unknown): unknown {
  if (!(tool.schema instanceof z.ZodType)) return input;
  // Compiling a parser costs more than all of a conversation's calls would gain.
  const parsed = tool.schema.safeParse(input, { jitless: true });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
  const { properties = {}, required } = inputSchema(tool);
  const fields = Object.keys(properties as object).map((field) => (required?.includes(field) ? field : `${field}?`));
  throw new Error(`Wrong input for ${tool.name}. ${faults.join('; ')}. Its fields are: ${fields.join(', ')}.`);
}

function inputSchema({ schema }: Tool): Anthropic.Tool.InputSchema {
  if (!(schema instanceof z.ZodType)) return asOneObject(schema);
  const known = declared.get(schema);
  if (known) return known;
  const { properties, required } = z.toJSONSchema(schema, {
    io: 'input',
    // Bounds are checked when a call arrives; in the declaration they would only cost tokens.
    override({ jsonSchema: node }) {
      for (const keyword of ['minimum', 'maximum', 'exclusiveMinimum', 'minLength']) delete node[keyword];
    },
  });
  const result = { type: 'object', properties, required } as const;
  declared.set(schema, result);
  return result;
}

/** The API rejects a choice at the top of a schema, and a found definition is sent for good, so its fields are merged. */
function asOneObject({ oneOf, anyOf, allOf, ...rest }: JsonSchema): Anthropic.Tool.InputSchema {
  const parts = [oneOf, anyOf, allOf, rest].flat() as (JsonSchema | undefined)[];
  const properties = Object.fromEntries(parts.flatMap((part) => Object.entries(part?.properties ?? {})));
  return { ...rest, type: 'object', properties };
}
