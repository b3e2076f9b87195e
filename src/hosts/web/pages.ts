import type { WebSocket } from 'ws';
import * as z from 'zod';
import type { Agent } from '../../compose';
import { HEARTBEAT_MS, WRONG_TOKEN, type Delivery, type Hello, type NumberedCommand } from '../../protocol/browser';
import type { Handlers, HostCommand } from '../../protocol/commands';
import { PanelController, type Remembered } from '../panel/controller';
import type { OpenConversations } from '../panel/conversations';
import { markdownOf } from '../panel/export';
import type { Guard } from './guard';

interface Page {
  controller: PanelController;
  received: number;
  socket?: WebSocket;
  expiry?: NodeJS.Timeout;
}

const HELLO_WITHIN_MS = 10_000;
/** Long enough for a phone's screen to have been off. */
const KEEP_PAGE_MS = 60 * 60_000;

const helloSchema: z.ZodType<Hello> = z.object({
  token: z.string(),
  page: z.string(),
  conversationId: z.string().optional(),
});
const commandSchema: z.ZodType<NumberedCommand> = z.object({ number: z.int(), command: z.unknown() });

/** The page itself opens links and copies code. */
const HOST_HANDLERS: Omit<Handlers<HostCommand>, 'exportMarkdown'> = {
  focusChanged: () => {},
  openFile: needsEditor('Opening a file'),
  openDiff: needsEditor('The diff editor'),
  openLink: needsEditor('Opening a link'),
  useCode: needsEditor('Putting code at the cursor'),
  previewHtml: needsEditor('Previewing a page'),
  openInTerminal: needsEditor('Opening a terminal'),
  openInTab: needsEditor('Opening a tab'),
  connect: needsEditor('Entering a key'),
};

function needsEditor(what: string): () => never {
  return () => {
    throw new Error(`${what} works only in VS Code.`);
  };
}

/** The panels that are open in browsers. Each outlives its socket, so a reconnection loses nothing. */
export class Pages {
  private readonly pages = new Map<string, Page>();
  private preferences: Remembered['preferences'];

  constructor(
    private readonly agent: Agent,
    private readonly conversations: OpenConversations,
    private readonly guard: Guard,
  ) {
    setInterval(() => this.pages.forEach((page) => deliver(page)), HEARTBEAT_MS).unref();
  }

  welcome(socket: WebSocket): void {
    const patience = setTimeout(() => socket.terminate(), HELLO_WITHIN_MS).unref();
    socket.on('error', () => socket.terminate());
    socket.once('message', (data: Buffer) => {
      const hello = parse(helloSchema, data);
      if (!hello || !this.guard.accepts(hello.token)) return socket.close(WRONG_TOKEN);
      clearTimeout(patience);
      this.connect(hello, socket);
    });
  }

  private connect({ page: id, conversationId }: Hello, socket: WebSocket): void {
    const page = this.pages.get(id) ?? this.open(conversationId);
    this.pages.set(id, page);
    clearTimeout(page.expiry);
    page.socket?.terminate();
    page.socket = socket;
    page.controller.detach();
    socket.on('message', (data: Buffer) => {
      const sent = parse(commandSchema, data);
      if (!sent || sent.number <= page.received) return;
      page.received = sent.number;
      deliver(page);
      void page.controller.receive(sent.command);
    });
    socket.on('close', () => {
      if (page.socket !== socket) return;
      page.socket = undefined;
      page.controller.detach();
      page.expiry = setTimeout(() => this.pages.delete(id) && void page.controller.dispose(), KEEP_PAGE_MS).unref();
    });
    deliver(page);
  }

  private open(conversationId: string | undefined): Page {
    const page: Page = {
      received: 0,
      controller: new PanelController({
        agent: this.agent,
        conversations: this.conversations,
        hostHandlers: { ...HOST_HANDLERS, exportMarkdown: ({ id }) => this.export(page, id) },
        post: (events) => deliver(page, { events }),
        remembered: { conversationId, preferences: this.preferences },
        remember: ({ preferences }) => (this.preferences = preferences),
      }),
    };
    return page;
  }

  private async export(page: Page, id = page.controller.shownStatus!.id): Promise<void> {
    const text = await markdownOf(this.agent, id);
    // The browser replaces whatever a file's name cannot hold.
    deliver(page, { download: { name: `${this.agent.library.saved(id).title}.md`, text } });
  }
}

function deliver({ socket, received }: Page, news?: Omit<Delivery, 'received'>): void {
  socket?.send(JSON.stringify({ received, ...news } satisfies Delivery));
}

function parse<Value>(schema: z.ZodType<Value>, data: Buffer): Value | undefined {
  try {
    return schema.parse(JSON.parse(data.toString()));
  } catch {
    return undefined;
  }
}
