/** A deferred tool with a raw schema, as a server or a host would add one. It echoes its input. */
export function extraTool(name, description) {
  return {
    name,
    description,
    deferred: true,
    schema: { type: 'object', properties: { name: { type: 'string' } } },
    prepare: (input) => ({
      subject: name,
      access: {},
      run: async () => ({ content: `${name} got ${JSON.stringify(input)}` }),
    }),
  };
}
