import { reminder, tagged } from '../context/tags';
import type { ContextRequest } from '../context/source';
import type { McpCommand } from '../protocol/mcp-commands';
import { messageOf } from '../protocol/wording';
import type { ContextItem } from '../store/entries';
import { promptsOf, type ServerPrompt } from '../tools/mcp/prompts';
import type { McpServers } from '../tools/mcp/servers';
import { mcpTools, standInTool } from '../tools/mcp/tools';
import type { PromptCommand, PromptCommands } from './expansion';
import type { Journal } from './journal';
import type { Toolbox } from './toolbox';

export interface McpLinkOptions {
  servers: McpServers;
  journal: Journal;
  outputFolder: string;
  /** Whether there is a person to ask. */
  interactive: boolean;
}

const STATE_KEY = 'mcpServers';
const UNATTENDED_WAIT_MS = 5000;

/** Keeps one conversation's tools, commands and status in step with the window's MCP servers. */
export class McpLink {
  private names: string[] = [];
  private readonly reported = new Set<string>();
  private unfollow?: () => Promise<void>;
  private waited?: Promise<unknown>;

  constructor(private readonly options: McpLinkOptions) {}

  /** Starts the servers, and waits for none. */
  start(toolbox: Toolbox, commands: PromptCommands): void {
    const { servers, journal, outputFolder } = this.options;
    toolbox.standIn = (name) => standInTool(servers, name, outputFolder);
    this.unfollow = servers.follow(() => {
      const tools = mcpTools(servers, outputFolder);
      toolbox.remove(this.names);
      toolbox.add(tools);
      this.names = tools.map(({ name }) => name);
      commands.supply(
        servers.all.flatMap(promptsOf).map((prompt) => this.commandOf(prompt)),
        'mcp',
      );
      journal.setStatus({ mcp: servers.status });
    });
    const refresh = (): void => void servers.refresh().catch((error: unknown) => this.warn(messageOf(error)));
    journal.subscribe((event) => event.type === 'status' && event.patch.untrusted && refresh());
    refresh();
  }

  handle(command: McpCommand): Promise<void> {
    return this.options.servers.handle(command);
  }

  async close(): Promise<void> {
    await this.unfollow?.();
  }

  /** Takes in the configuration as it is now. With nobody there to try again, it gives the servers a moment, once. */
  async prepare(): Promise<void> {
    const { servers, interactive } = this.options;
    await servers.refresh();
    for (const server of servers.all) if (server.lost) server.connect();
    if (interactive || servers.all.length === 0) return;
    const patience = AbortSignal.timeout(UNATTENDED_WAIT_MS);
    await (this.waited ??= Promise.allSettled(servers.all.map((server) => server.whenSettled(patience))));
  }

  async contextItems({ afterUser, sent }: ContextRequest): Promise<ContextItem[]> {
    const { servers } = this.options;
    if (afterUser) await this.prepare();
    this.reportTrouble();
    const items = servers.all.flatMap(({ name, catalog }): ContextItem | [] => {
      if (!catalog?.instructions) return [];
      const text = tagged('mcp_instructions', catalog.instructions, { server: name });
      return {
        key: `mcp:${name}`,
        layer: 3,
        label: `MCP server ${name}`,
        why: 'How to use its tools, in its words',
        text,
      };
    });
    const states = {
      connecting: 'still connecting (WaitForMcpServers waits)',
      failed: 'failed',
      needsSignIn: 'waiting for the user to sign in',
    };
    const lines = Object.entries(states).flatMap(([state, saying]) => {
      const names = servers.all.filter((server) => server.state === state).map(({ name }) => name);
      return names.length > 0 ? `MCP servers ${saying}: ${names.join(', ')}` : [];
    });
    if (lines.length === 0 && !sent.has(STATE_KEY)) return items;
    const text = reminder(lines.join('\n') || 'No MCP server is connecting or has failed now.');
    return [...items, { key: STATE_KEY, layer: 3, label: 'MCP servers', why: 'Those whose tools are missing', text }];
  }

  private reportTrouble(): void {
    const { servers, interactive } = this.options;
    for (const { text, ofSettings } of servers.status.problems) if (!ofSettings) this.warn(text);
    for (const server of servers.all) {
      if (server.state === 'failed' || server.state === 'needsSignIn') this.warn(server.describe());
      // Elsewhere, /mcp and /doctor show these.
      if (!interactive) for (const text of server.status.warnings) this.warn(`MCP server ${server.name}: ${text}`);
    }
  }

  private warn(text: string): void {
    if (!this.reported.has(text)) this.options.journal.flash('warning', text);
    this.reported.add(text);
  }

  /** The message is logged already, so a failure must not keep it from being sent. */
  private commandOf(prompt: ServerPrompt): PromptCommand {
    const failed = (error: unknown): string => {
      const text = `/${prompt.name} failed. ${messageOf(error)}`;
      this.options.journal.flash('error', text);
      return `${text} Tell the user so, and do nothing else.`;
    };
    return { ...prompt, expand: (argument) => prompt.expand(argument).catch(failed) };
  }
}
