// What the real service rejects. The model table is the fake's own, so that it can disagree with the product's.
import { createHash } from 'node:crypto';
import { requestSchema } from './schema';

export class Rejection extends Error {
  constructor(
    message,
    public status = 400,
    public type = 'invalid_request_error',
    public details?,
  ) {
    super(message);
  }
}

const ALL_EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'];
const alwaysThinks = {
  thinking: ['adaptive'],
  efforts: ALL_EFFORTS,
  context: 1_000_000,
  output: 128_000,
  forcedTools: false,
};
const MODELS = {
  'claude-opus-5-6': alwaysThinks,
  'claude-opus-5-5': alwaysThinks,
  'claude-sonnet-5-6': alwaysThinks,
  'claude-sonnet-5-5': alwaysThinks,
  'claude-fable-5-2': alwaysThinks,
  'claude-haiku-5-5': { ...alwaysThinks, thinking: ['adaptive', 'disabled'], forcedTools: true },
  'local-model': { thinking: [], efforts: [], context: 200_000, output: 32_000, forcedTools: false, noDeferral: true },
  'claude-haiku-4-5': {
    thinking: ['enabled', 'disabled'],
    efforts: [],
    context: 200_000,
    output: 64_000,
    forcedTools: true,
  },
};
const IMAGE_MAGIC = { 'image/png': 'iVBORw0KGgo', 'image/jpeg': '/9j/', 'image/gif': 'R0lGOD', 'image/webp': 'UklGR' };

function demand(condition, message) {
  if (!condition) throw new Rejection(message);
}

/** Gives the request in its normal form, or throws a `Rejection`. */
export function validate(headers, raw: Buffer, { key, pauses, contextTokens }) {
  const given = headers['x-api-key'] ?? headers.authorization?.replace(/^Bearer /, '');
  if (given !== key) throw new Rejection('invalid x-api-key', 401, 'authentication_error');
  demand(headers['anthropic-version'] === '2026-10-21', 'anthropic-version: must be 2026-10-21');
  demand(!headers['anthropic-beta'], `Unexpected value(s) for the anthropic-beta header: ${headers['anthropic-beta']}`);
  if (raw.length > 32 * 1024 * 1024) throw new Rejection('Request exceeds the maximum size', 413, 'request_too_large');
  const json = JSON.parse(raw.toString(), (_, value) => {
    demand(typeof value !== 'string' || value.isWellFormed(), 'The request body is not valid JSON: unpaired surrogate');
    return value;
  });
  const parsed = requestSchema.safeParse(json);
  if (!parsed.success)
    throw new Rejection(parsed.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('; '));
  const body = parsed.data;
  const model = MODELS[body.model];
  if (!model) throw new Rejection(`model: ${body.model}`, 404, 'not_found_error');
  checkModel(body, model, contextTokens ?? model.context);
  checkOrder(body, pauses);
  checkTools(body);
  checkMedia(body);
  checkBreakpoints(body);
  checkSignatures(body);
  return body;
}

function checkModel(body, model, contextTokens) {
  demand(body.max_tokens > 0, 'max_tokens: 0 cannot be streamed');
  demand(body.max_tokens <= model.output, `max_tokens: ${body.max_tokens} > ${model.output}`);
  demand(
    !body.thinking || model.thinking.includes(body.thinking.type),
    `thinking.type: not supported by ${body.model}`,
  );
  demand(
    (body.thinking?.budget_tokens ?? 0) < body.max_tokens,
    'max_tokens must be greater than thinking.budget_tokens',
  );
  demand(
    !body.output_config?.effort || model.efforts.includes(body.output_config.effort),
    'effort: not supported by this model',
  );
  demand(
    model.forcedTools || !['any', 'tool'].includes(body.tool_choice?.type),
    'tool_choice: not supported by this model',
  );
  demand(
    !model.noDeferral || !/"defer_loading":|"type":"tool_reference"/.test(JSON.stringify(body)),
    'deferred tools: not supported by this model',
  );
  const tokens = tokensIn(positions(body));
  demand(tokens <= contextTokens, `prompt is too long: ${tokens} tokens > ${contextTokens} maximum`);
}

function checkOrder({ messages }, pauses) {
  demand(
    messages.at(-1).role === 'user' || pauses.has(canonical(messages.at(-1).content.at(-1))),
    'This model does not support assistant message prefill',
  );
  const ids = new Set();
  let open = [];
  for (const [index, { role, content }] of messages.entries()) {
    const results = content.filter((block) => block.type === 'tool_result');
    const answered = results.map((block) => block.tool_use_id);
    demand(
      answered.toSorted().join() === open.toSorted().join(),
      `messages.${index}: tool_use ids [${open}] need one tool_result each, not [${answered}]`,
    );
    demand(
      results.every((block, position) => content[position] === block),
      `messages.${index}: tool_result blocks must come first`,
    );
    demand(
      results.every((block) => !block.is_error || block.content?.length),
      `messages.${index}: an error result cannot be empty`,
    );
    demand(
      role === 'user' || !content.at(-1).type.endsWith('thinking'),
      `messages.${index}: the final block cannot be thinking`,
    );
    open = content.filter((block) => block.type === 'tool_use').map((block) => block.id);
    for (const id of open) demand(!ids.has(id) && ids.add(id), `messages.${index}: tool_use ids must be unique`);
  }
}

function checkTools({ tools = [], messages }) {
  const names = tools.map((tool) => tool.name);
  demand(new Set(names).size === names.length, 'tools: names must be unique');
  demand(tools.length === 0 || tools.some((tool) => !tool.defer_loading), 'tools: at least one must not be deferred');
  demand(
    !tools.some((tool) => tool.defer_loading && tool.cache_control),
    'tools: a deferred tool cannot have cache_control',
  );
  for (const parts of messages.flatMap((message) => message.content).map(partsOf)) {
    const references = parts.filter((part) => part.type === 'tool_reference');
    demand(
      references.length === 0 || references.length === parts.length,
      'tool_reference cannot be mixed with other blocks',
    );
    for (const { tool_name } of references)
      demand(names.includes(tool_name), `tool_reference: ${tool_name} is not declared`);
  }
}

function checkMedia({ messages }) {
  const blocks = messages.flatMap((message) => message.content).flatMap((block) => [block, ...partsOf(block)]);
  const images = blocks.filter((block) => block.type === 'image').map((block) => block.source);
  demand(images.length <= 600, 'too many images');
  for (const { media_type, data } of images) {
    demand(data.length <= 10 * 1024 * 1024, 'image exceeds 10 MB maximum');
    if (!data.startsWith(IMAGE_MAGIC[media_type])) {
      throw new Rejection('Could not process image', 400, undefined, { error_code: 'media_processing_failed' });
    }
    const header = Buffer.from(data.slice(0, 32), 'base64');
    const side = media_type === 'image/png' ? Math.max(header.readUInt32BE(16), header.readUInt32BE(20)) : 0;
    if (side > (images.length > 20 ? 2000 : 8000)) {
      throw new Rejection('image dimensions exceed the maximum', 400, undefined, {
        error_code: 'image_dimensions_too_large',
      });
    }
  }
}

function checkBreakpoints(body) {
  const blocks = [...(body.tools ?? []), ...systemBlocks(body), ...body.messages.flatMap((message) => message.content)];
  const lifetimes = [...blocks, body]
    .filter((block) => block.cache_control)
    .map((block) => block.cache_control.ttl ?? '5m');
  demand(lifetimes.length <= 4, 'A maximum of 4 blocks with cache_control may be provided');
  demand(lifetimes.join() === lifetimes.toSorted().join(), "a ttl='1h' block must not come after a ttl='5m' block");
}

function checkSignatures(body) {
  const signer = new Signer();
  for (const block of positions(body)) {
    const valid = block.type !== 'thinking' || block.signature === signer.sign(block.thinking);
    demand(valid, 'Invalid `signature` in `thinking` block: it is bound to a different conversation');
    signer.add(block);
  }
}

/** Binds thinking to everything before it, but for earlier thinking, which a client may drop. */
export class Signer {
  private readonly hash = createHash('sha256');

  add(block) {
    if (!block.type?.endsWith('thinking')) this.hash.update(canonical(block));
  }

  sign(thinking) {
    return this.hash.copy().update(thinking).digest('base64');
  }
}

/** The prompt in the order that the model reads it. A deferred tool enters where it is referred to. */
export function positions(body) {
  const { tools = [] } = body;
  const withReferences = (block) => [
    block,
    ...partsOf(block).flatMap((part) => tools.filter((tool) => tool.name === part.tool_name)),
  ];
  const content = body.messages.flatMap((message) => message.content).flatMap(withReferences);
  return [...tools.filter((tool) => !tool.defer_loading), ...systemBlocks(body), ...content];
}

export function tokensIn(blocks) {
  const withoutMedia = (key, value) => (key === 'source' && value?.type === 'base64' ? 'x'.repeat(6000) : value);
  return Math.ceil(JSON.stringify(blocks, withoutMedia).length / 4);
}

/** Key order and cache markers do not count. */
export function canonical(block) {
  return JSON.stringify(block, (key, value) => {
    if (key === 'cache_control') return undefined;
    return value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  });
}

const partsOf = (block) => (Array.isArray(block.content) ? block.content : []);
const systemBlocks = ({ system = [] }) => (typeof system === 'string' ? [{ type: 'text', text: system }] : system);
