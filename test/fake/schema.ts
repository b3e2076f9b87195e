// The shape of a request, for the features that Redline uses. Unknown fields are rejected at every depth.
import * as z from 'zod';

const cache_control = z.strictObject({ type: z.literal('ephemeral'), ttl: z.enum(['5m', '1h']).optional() }).optional();
const object = z.record(z.string(), z.unknown());
const id = z.string().regex(/^[a-zA-Z0-9_-]+$/);
const toolName = z.string().regex(/^[a-zA-Z0-9_-]{1,128}$/);
const block = (type, shape) => z.strictObject({ type: z.literal(type), cache_control, ...shape });
const base64 = (...mediaTypes) =>
  z.strictObject({ type: z.literal('base64'), media_type: z.enum(mediaTypes), data: z.string().min(1) });

const text = block('text', { text: z.string().regex(/\S/, 'text content blocks must contain non-whitespace text') });
const image = block('image', { source: base64('image/jpeg', 'image/png', 'image/gif', 'image/webp') });
const document = block('document', { source: base64('application/pdf'), title: z.string().optional() });
const toolReference = block('tool_reference', { tool_name: toolName });
const toolResult = block('tool_result', {
  tool_use_id: id,
  is_error: z.boolean().optional(),
  content: z
    .union([z.string(), z.array(z.discriminatedUnion('type', [text, image, document, toolReference]))])
    .optional(),
});
const toolUse = block('tool_use', { id, name: z.string().min(1), input: object, caller: object.optional() });
const thinking = z.strictObject({ type: z.literal('thinking'), thinking: z.string(), signature: z.string().min(1) });
const redacted = z.strictObject({ type: z.literal('redacted_thinking'), data: z.string() });

const message = (role, blocks) =>
  z.strictObject({
    role: z.literal(role),
    content: z.preprocess(
      (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : content),
      z.array(z.discriminatedUnion('type', blocks)).min(1, 'messages must have non-empty content'),
    ),
  });

const tool = z.strictObject({
  type: z.literal('custom').optional(),
  name: toolName,
  description: z.string().optional(),
  input_schema: z.looseObject({
    type: z.literal('object'),
    oneOf: z.never().optional(),
    allOf: z.never().optional(),
    anyOf: z.never().optional(),
  }),
  defer_loading: z.boolean().optional(),
  cache_control,
});

const webSearch = z
  .strictObject({
    type: z.literal('web_search_20250305'),
    name: z.literal('web_search'),
    max_uses: z.int().positive().optional(),
    allowed_domains: z.array(z.string()).optional(),
    blocked_domains: z.array(z.string()).optional(),
  })
  .refine((given) => !given.allowed_domains || !given.blocked_domains, 'allowed_domains excludes blocked_domains');

const display = z.enum(['summarized', 'omitted']).optional();

export const requestSchema = z.strictObject({
  model: z.string(),
  max_tokens: z.int().nonnegative(),
  stream: z.literal(true),
  system: z.union([z.string(), z.array(text)]).optional(),
  tools: z.array(z.discriminatedUnion('type', [tool, webSearch])).optional(),
  tool_choice: z.strictObject({ type: z.enum(['auto', 'none', 'any', 'tool']), name: toolName.optional() }).optional(),
  messages: z
    .array(
      z.discriminatedUnion('role', [
        message('user', [text, image, document, toolResult]),
        message('assistant', [text, toolUse, thinking, redacted]),
      ]),
    )
    .min(1)
    .max(100_000),
  thinking: z
    .discriminatedUnion('type', [
      z.strictObject({ type: z.literal('adaptive'), display }),
      z.strictObject({ type: z.literal('enabled'), budget_tokens: z.int().min(1024), display }),
      z.strictObject({ type: z.literal('disabled') }),
    ])
    .optional(),
  output_config: z.strictObject({ effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).optional() }).optional(),
  cache_control,
});
