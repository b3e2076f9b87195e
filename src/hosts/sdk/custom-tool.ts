import { Ajv2020, type ValidateFunction } from 'ajv/dist/2020.js';
import { messageOf } from '../../protocol/wording';
import { acceptableSchema } from '../../tools/mcp/schema';
import type { JsonSchema, Tool } from '../../tools/tool';
import { unlessStopped } from '../../workspace/waiting';
import type { CustomTool } from './index';

export function asTool({ name, description, inputSchema, run }: CustomTool): Tool {
  const checker = new Ajv2020({ strict: false, logger: false, allErrors: true });
  let schema: JsonSchema;
  let fits: ValidateFunction<Record<string, unknown>>;
  try {
    schema = acceptableSchema(inputSchema);
    fits = checker.compile<Record<string, unknown>>(schema);
  } catch (error) {
    throw new TypeError(`query: The inputSchema of ${name} cannot be used: ${messageOf(error)}`, { cause: error });
  }
  return {
    name,
    description,
    schema,
    prepare(input) {
      if (!fits(input))
        throw new Error(`Wrong input for ${name}: ${checker.errorsText(fits.errors, { dataVar: 'input' })}.`);
      return {
        subject: JSON.stringify(input),
        access: {},
        async run({ signal }) {
          return { content: String(await unlessStopped(Promise.resolve(run(input, { signal })), signal)) };
        },
      };
    },
  };
}
