import type Anthropic from '@anthropic-ai/sdk';
import * as z from 'zod';
import type { PreparedCall, Tool } from '../tools/tool';

/** The tools that a conversation can run, and how they are declared to the model (L3). */
export class Toolbox {
  private readonly tools: Map<string, Tool>;

  constructor(tools: Tool[]) {
    this.tools = new Map(tools.map((tool) => [tool.name, tool]));
  }

  definitions(): Anthropic.Tool[] {
    return [...this.tools.values()].map(({ name, description, schema }) => ({
      name,
      description,
      input_schema: jsonSchema(schema),
    }));
  }

  isReadOnly(name: string): boolean {
    return this.tools.get(name)?.readOnly ?? false;
  }

  async prepare(name: string, input: unknown): Promise<PreparedCall> {
    const tool = this.tools.get(name);
    if (!tool) throw new Error(`There is no tool named ${name}. Use one of: ${[...this.tools.keys()].join(', ')}.`);
    const parsed = tool.schema.safeParse(input);
    if (parsed.success) return tool.prepare(parsed.data);
    const faults = parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`);
    const { properties = {}, required } = jsonSchema(tool.schema);
    const fields = Object.keys(properties as object).map((field) => (required?.includes(field) ? field : `${field}?`));
    throw new Error(`Wrong input for ${name}. ${faults.join('; ')}. Its fields are: ${fields.join(', ')}.`);
  }
}

/** Bounds are checked when a call arrives; in the declaration they would only cost tokens. */
function jsonSchema(schema: z.ZodType): Anthropic.Tool.InputSchema {
  const declared = z.toJSONSchema(schema, {
    io: 'input',
    override({ jsonSchema: node }) {
      for (const keyword of ['minimum', 'maximum', 'exclusiveMinimum', 'minLength']) delete node[keyword];
    },
  });
  return { type: 'object', properties: declared.properties, required: declared.required };
}
