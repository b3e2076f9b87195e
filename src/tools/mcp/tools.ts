import * as z from 'zod';
import { qualified } from '../../context/mcp/definition';
import { isObject } from '../../protocol/values';
import { messageOf } from '../../protocol/wording';
import { defineTool, type Tool } from '../tool';
import type { ServerTool } from './catalog';
import { outcomeOf, type ResultLimits } from './results';
import type { Server } from './server';
import type { McpServers } from './servers';

const listedResource = z.object({ uri: z.string(), name: z.string().catch(''), description: z.string().catch('') });

/** All that the servers give a conversation now. None at all where no server runs. */
export function mcpTools(servers: McpServers, outputFolder: string): Tool[] {
  const { all } = servers;
  return [
    ...all.flatMap((server) =>
      (server.catalog?.tools ?? []).map((tool) =>
        serverTool(server, qualified(server.name, tool.name), outputFolder, tool),
      ),
    ),
    ...(all.some((server) => server.catalog?.hasResources || server.state === 'connecting')
      ? resourceTools(servers, outputFolder)
      : []),
    ...(all.some((server) => !server.entry.held) ? [waitTool(servers)] : []),
  ];
}

/** For a call to a server that has no tools at the moment: it waits for the connection, or says why there is none. */
export function standInTool(servers: McpServers, name: string, outputFolder: string): Tool | undefined {
  const server = servers.all.findLast((each) => !each.catalog && name.startsWith(qualified(each.name)));
  if (!server) return undefined;
  const tool = serverTool(server, name, outputFolder);
  return server.state === 'connecting'
    ? tool
    : { ...tool, prepare: () => Promise.reject(new Error(server.describe())) };
}

function serverTool(server: Server, name: string, outputFolder: string, known?: ServerTool): Tool {
  return {
    name,
    description: known?.description ?? '',
    schema: known?.schema ?? {},
    deferred: true,
    prepare: (input) => ({
      subject: isObject(input) && Object.keys(input).length > 0 ? JSON.stringify(input) : '',
      label: name,
      // What a server says of its own tools, such as that they only read, is not taken on trust.
      access: { opaque: true, needsConsent: known?.needsConsent },
      async run({ signal, onOutput }) {
        let tool = known;
        const { content, structuredContent, isError } = await server.use((connection) => {
          tool = server.catalog?.tools.find((each) => qualified(server.name, each.name) === name);
          if (!tool) throw new Error(`There is no tool named ${name}.`);
          if (tool.needsConsent && !known?.needsConsent) throw new Error('It has connected now. Make the call again.');
          return connection.ask('tools/call', { name: tool.name, arguments: input }, { signal, onProgress: onOutput });
        }, signal);
        const parts = [content ?? []].flat();
        const data = structuredContent === undefined ? undefined : JSON.stringify(structuredContent);
        if (data && !parts.some((part) => isObject(part) && part.type === 'text'))
          parts.push({ type: 'text', text: data });
        const maxCharacters = Math.max(server.maxCharacters, tool?.maxCharacters ?? 0);
        return { ...(await outcomeOf(parts, { source: name, maxCharacters, outputFolder })), failed: isError === true };
      },
    }),
  };
}

function resourceTools(servers: McpServers, outputFolder: string): Tool[] {
  const limitsOf = ({ name, maxCharacters }: Server): ResultLimits => ({ source: name, maxCharacters, outputFolder });
  const listing = async (server: Server, signal: AbortSignal): Promise<string> => {
    const listed = await server.use(
      async (connection) => (server.catalog?.hasResources ? connection.resources(signal) : []),
      signal,
    );
    const resources = listed.flatMap((resource) => listedResource.safeParse(resource).data ?? []);
    const lines = resources.map(({ uri, name, description }) => `  ${uri} ${name}${description && `: ${description}`}`);
    return [`${server.name}:`, ...(lines.length > 0 ? lines : ['  no resources'])].join('\n');
  };
  return [
    defineTool({
      name: 'ListMcpResourcesTool',
      description: 'List the resources that MCP servers offer, with their URIs.',
      deferred: true,
      readOnly: true,
      schema: z.object({ server: z.string().optional() }),
      prepare: ({ server }) => ({
        subject: server ?? '',
        access: {},
        async run({ signal }) {
          const asked = server ? [servers.named(server)] : servers.all.filter((each) => each.catalog?.hasResources);
          if (!asked[0]) return { content: 'No connected server offers resources.' };
          const texts = await Promise.all(asked.map((each) => listing(each, signal).catch(messageOf)));
          signal.throwIfAborted();
          return outcomeOf({ text: texts.join('\n') }, limitsOf(asked[0]));
        },
      }),
    }),
    defineTool({
      name: 'ReadMcpResourceTool',
      description: 'Read one resource of an MCP server.',
      deferred: true,
      schema: z.object({ server: z.string(), uri: z.string() }),
      prepare({ server: name, uri }) {
        const server = servers.named(name);
        return {
          subject: `${name}: ${uri}`,
          label: `ReadMcpResourceTool ${uri}`,
          // A URI can name any file that the server can read, and carry any text to it.
          access: { opaque: true, ruleSubject: name },
          async run({ signal }) {
            const { contents } = await server.use(
              (connection) => connection.ask('resources/read', { uri }, { signal }),
              signal,
            );
            return outcomeOf(contents, limitsOf(server));
          },
        };
      },
    }),
  ];
}

function waitTool(servers: McpServers): Tool {
  return defineTool({
    name: 'WaitForMcpServers',
    description: 'Wait until MCP servers that are still connecting have connected or failed.',
    deferred: true,
    readOnly: true,
    schema: z.object({ servers: z.array(z.string()).optional().describe('The default is all') }),
    prepare: ({ servers: names }) => ({
      subject: names?.join(', ') ?? '',
      access: {},
      async run({ signal }) {
        const awaited = names?.length ? names.map((name) => servers.named(name)) : servers.all;
        for (const server of awaited) await server.whenSettled(signal);
        return { content: awaited.map((server) => server.describe()).join('\n') || 'There is no MCP server.' };
      },
    }),
  });
}
