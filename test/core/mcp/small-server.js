// A stdio server with the habits that real ones have. With a file as its argument, it starts only once that exists.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import readline from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const said = (text) => ({ content: [{ type: 'text', text }] });
const idle = (detached) => spawn('sleep', ['300'], { detached, stdio: 'ignore' }).pid;
const cancelled = [];
const tools = {
  'say.hi': () => said('hi'),
  pids: () => said([process.pid, idle(false), idle(true)].join()),
  write: ({ file, text }) => (fs.writeFileSync(file, text), said('written')),
  long: () => said(`${'x'.repeat(200_000)}END`),
  picture: () => ({ content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }] }),
  hang: (_, { progressToken }) => send({ method: 'notifications/progress', params: { progressToken, progress: 1 } }),
  cancelled: () => said(String(cancelled.length)),
  crash: () => process.exit(7),
  fail: () => ({ ...said('No such row.'), isError: true }),
  grow() {
    tools.grown = () => said('new');
    send({ method: 'notifications/tools/list_changed' });
    return said('growing');
  },
  careful: () => said('done with care'),
  old: () => said('old'),
  wrong: () => said('wrong'),
};
const extras = {
  careful: { _meta: { 'anthropic/requiresUserInteraction': true } },
  old: {
    inputSchema: {
      $schema: 'http://json-schema.org/draft-04/schema#',
      properties: { pair: { items: [{ minimum: 1, exclusiveMinimum: true }], required: true } },
    },
  },
  wrong: { inputSchema: { type: 'object', properties: { a: { type: 'str' } } } },
};
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'small', version: '1' },
  }),
  'tools/list'({ cursor }) {
    const all = Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' }, ...extras[name] }));
    return cursor ? { tools: all.slice(3) } : { tools: all.slice(0, 3), nextCursor: 'rest' };
  },
  'tools/call': ({ name, arguments: input, _meta }) => tools[name](input, _meta),
  'notifications/cancelled': (params) => void cancelled.push(params),
};

// It ignores the end of its input and a polite signal.
setInterval(() => {}, 1000);
setTimeout(() => process.exit(), 120_000);
process.on('SIGTERM', () => {});
console.log('Welcome to the small server');
while (process.argv[2] && !fs.existsSync(process.argv[2])) await delay(10);
for await (const line of readline.createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  const result = methods[method]?.(params);
  if (result) send({ id, result });
}
