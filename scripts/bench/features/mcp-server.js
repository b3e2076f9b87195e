// A stdio server with as many tools as its argument says. Each gives as many rows as it is asked for.
import readline from 'node:readline';

const inputSchema = {
  type: 'object',
  properties: { rows: { type: 'integer', minimum: 1 }, order: { enum: ['up', 'down'] }, filter: { type: 'string' } },
  required: ['rows'],
};
const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'tables', version: '1' },
  }),
  'tools/list': () => ({
    tools: Array.from({ length: Number(process.argv[2]) }, (_, n) => ({
      name: `table_${n}`,
      description: `Gives rows of table ${n}, filtered and in order. `.repeat(4),
      inputSchema,
    })),
  }),
  'tools/call': ({ arguments: { rows } }) => {
    const table = Array.from({ length: rows }, (_, id) => ({ id, name: `row ${id}`, price: (id * 7919) % 1000 }));
    return { content: [{ type: 'text', text: JSON.stringify(table, null, 1) }] };
  },
};

for await (const line of readline.createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: methods[method]?.(params) ?? {} }));
}
