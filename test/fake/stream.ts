// Writes a reply as server-sent events, awkwardly on purpose: split JSON, split UTF-8, pings and unknown events.
import { setTimeout as delay, setImmediate as tick } from 'node:timers/promises';

const frame = (event) => Buffer.from(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);

/** What happens in place of the rest of the stream, after `faultAfter` events (all but the last two by default). */
const FAULTS = {
  end: (response) => response.end(),
  reset: (response) => response.destroy(),
  stall: () => {},
  overloaded: (response) =>
    response.end(frame({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } })),
};

export async function streamReply(
  response,
  { content, stop, stopDetails = null, model, usage, delayMs, fault, faultAfter = -2 },
) {
  const message = {
    id: 'msg_fake',
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    stop_reason: null,
    usage: { ...usage, output_tokens: 1 },
  };
  const events = [
    { type: 'message_start', message },
    { type: 'ping' },
    { type: 'future_event' },
    ...content.flatMap(blockEvents),
    {
      type: 'message_delta',
      delta: { stop_reason: stop, stop_sequence: null, stop_details: stopDetails },
      usage: {
        input_tokens: null,
        server_tool_use: { web_search_requests: content.filter((block) => block.type === 'server_tool_use').length },
        output_tokens: Math.ceil(JSON.stringify(content).length / 4),
      },
    },
    { type: 'message_stop' },
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream', 'request-id': 'req_fake' });
  for (const event of fault ? events.slice(0, faultAfter) : events) {
    if (response.destroyed) return;
    const bytes = frame(event);
    const insideCharacter = bytes.findIndex((byte) => byte >= 0x80) + 1;
    if (insideCharacter > 0) {
      response.write(bytes.subarray(0, insideCharacter));
      await tick();
    }
    response.write(bytes.subarray(insideCharacter));
    if (delayMs) await delay(delayMs);
  }
  if (!fault) return response.end();
  await delay(20);
  FAULTS[fault](response);
}

function blockEvents(block, index) {
  const deltas = (type, field, text) => (text.match(/.{1,24}/gsu) ?? []).map((piece) => ({ type, [field]: piece }));
  const { rawInput, ...whole } = block;
  const [start, parts] = {
    text: () => [{ type: 'text', text: '', citations: null }, deltas('text_delta', 'text', block.text)],
    thinking: () => [
      { type: 'thinking', thinking: '', signature: '' },
      [
        ...deltas('thinking_delta', 'thinking', block.thinking),
        { type: 'signature_delta', signature: block.signature },
      ],
    ],
    tool_use: () => [
      { ...whole, input: {} },
      deltas('input_json_delta', 'partial_json', rawInput ?? JSON.stringify(block.input)),
    ],
  }[block.type]?.() ?? [whole, []];
  return [
    { type: 'content_block_start', index, content_block: start },
    ...parts.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}
