// A strict, scripted Messages API on loopback.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { canonical, positions, Rejection, Signer, tokensIn, validate } from './rules';
import { streamReply } from './stream';

export const FAKE_KEY = 'sk-fake-key-for-tests';

let nextCallId = 0;
export const say = (text) => ({ type: 'text', text });
export const think = (thinking) => ({ type: 'thinking', thinking });
export const call = (name, input) => ({ type: 'tool_use', id: `toolu_${++nextCallId}`, name, input });

/**
 * Each step of a script answers one request, and is one of:
 * - a text, a block, or a list of blocks (`say`, `think`, `call`; a call with `rawInput` streams that for its JSON)
 * - `{ content, stop?, stopDetails?, delayMs?, fault?, faultAfter? }`; the faults are in stream.ts
 * - `{ status, type?, message?, details?, headers? }`, an HTTP error
 * - a function, which may be async, from the request to one of these
 */
export async function startFake(
  steps = [],
  options: { key?: string; contextTokens?: number; otherwise?: unknown; delayMs?: number } = {},
) {
  const script = [...steps];
  const cached = new Set();
  /** Accepted requests: `{ body, sent, headers, port, closed }`. */
  const requests = [];
  /** The OPTIONS requests that open a connection ahead of time: `{ headers, port }`. */
  const greetings = [];
  /** Why requests were rejected. Outside the tests of the fake itself, this stays empty. */
  const rejections = [];
  /** The last blocks of paused replies, which alone may end a request. */
  const pauses = new Set();

  async function respond(request, response) {
    const raw = await buffer(request);
    if (request.method === 'OPTIONS') {
      greetings.push({ headers: request.headers, port: request.socket.remotePort });
      return response.writeHead(404).end('Not found');
    }
    if (request.method !== 'POST' || request.url !== '/v1/messages')
      throw new Rejection('Not found', 404, 'not_found_error');
    const body = validate(request.headers, raw, { key: FAKE_KEY, pauses, ...options });
    const { headers, socket } = request;
    const exchange = { body, sent: raw.toString(), headers, port: socket.remotePort, closed: once(response, 'close') };
    requests.push(exchange);
    let step = script.shift() ?? options.otherwise ?? { status: 400, message: 'The script has no more replies' };
    if (typeof step === 'function') step = await step(body);
    if (step.status) return sendError(response, step);
    const reply = step.content
      ? step
      : { content: [step].flat().map((part) => (typeof part === 'string' ? say(part) : part)) };
    const stop = reply.stop ?? (reply.content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn');
    if (stop === 'pause_turn') pauses.add(canonical(reply.content.at(-1)));
    const content = signed(body, reply.content);
    await streamReply(response, {
      delayMs: options.delayMs,
      ...reply,
      stop,
      content,
      model: body.model,
      usage: usageOf(body, cached),
    });
  }

  const server = http.createServer((request, response) => {
    respond(request, response).catch((error) => {
      if (request.readableAborted || response.headersSent) return response.destroy();
      if (error.status !== 401) rejections.push(error.message);
      sendError(response, { status: 400, ...error, message: error.message });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    greetings,
    rejections,
    /** Adds steps to the script. */
    script: (...more) => void script.push(...more),
    forgetCache: () => cached.clear(),
    /** The newest message of a request (the last one by default), as text. */
    newest: (index = -1) => textOf(requests.at(index).body.messages.at(-1).content),
    /** Every message of a request, as text. */
    whole: (index = -1) => textOf(requests.at(index).body.messages.flatMap((message) => message.content)),
    /** What was sent back for a scripted call. */
    resultOf({ id }) {
      const sent = requests.findLast(({ body }) =>
        body.messages.some((message) => message.content.some((block) => block.tool_use_id === id)),
      );
      const result = sent?.body.messages
        .flatMap((message) => message.content)
        .find((block) => block.tool_use_id === id);
      return result && { text: textOf(result.content), content: result.content, isError: result.is_error === true };
    },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

export function textOf(content = '') {
  return typeof content === 'string' ? content : content.map((block) => block.text ?? textOf(block.content)).join('\n');
}

const ERROR_TYPES = { 401: 'authentication_error', 429: 'rate_limit_error', 500: 'api_error', 529: 'overloaded_error' };

function sendError(
  response,
  { status, type = ERROR_TYPES[status] ?? 'invalid_request_error', message = type, details, headers },
) {
  response.writeHead(status, { 'content-type': 'application/json', 'request-id': 'req_fake', ...headers });
  response.end(JSON.stringify({ type: 'error', error: { type, message, details }, request_id: 'req_fake' }));
}

function signed(body, content) {
  const signer = new Signer();
  for (const block of positions(body)) signer.add(block);
  return content.map((given) => {
    const block = given.type === 'tool_use' ? { ...given, caller: { type: 'direct' } } : given;
    signer.add(block);
    if (block.type !== 'thinking') return block;
    const thinking = body.thinking?.display === 'summarized' || body.thinking?.type === 'enabled' ? block.thinking : '';
    return { ...block, thinking, signature: signer.sign(thinking) };
  });
}

/** A request reads the longest prefix that an earlier one wrote, and with a breakpoint it writes the rest. */
function usageOf(body, cached) {
  const blocks = positions(body);
  const hash = createHash('sha1').update(body.model);
  const prefixes = blocks.map((block) => hash.update(canonical(block)).copy().digest('hex'));
  const hit = prefixes.findLastIndex((prefix) => cached.has(prefix)) + 1;
  const read = hit ? tokensIn(blocks.slice(0, hit)) : 0;
  const rest = tokensIn(blocks) - read;
  if (!body.cache_control) return { input_tokens: rest, cache_read_input_tokens: read, cache_creation_input_tokens: 0 };
  cached.add(prefixes.at(-1));
  const cache_creation = {
    ephemeral_5m_input_tokens: 0,
    ephemeral_1h_input_tokens: 0,
    [`ephemeral_${body.cache_control.ttl ?? '5m'}_input_tokens`]: rest,
  };
  return { input_tokens: 0, cache_read_input_tokens: read, cache_creation_input_tokens: rest, cache_creation };
}
