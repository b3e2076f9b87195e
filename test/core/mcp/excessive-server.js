// A stdio server that goes past the limit that its argument names.
import readline from 'node:readline';

const excess = process.argv[2];
const description = 'x'.repeat(excess === 'schema' ? 200_000 : 1);
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: excess, version: '1' },
  }),
  'tools/list': ({ cursor = '' } = {}) => ({
    tools: [{ name: `tool${cursor.length}`, inputSchema: { type: 'object', description } }],
    nextCursor: excess === 'pages' ? `${cursor}+` : undefined,
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: 'x'.repeat(65 * 2 ** 20) }] }),
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: methods[method]?.(params) ?? {} }));
}
