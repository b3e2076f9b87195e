import { HEARTBEAT_MS, WRONG_TOKEN, type Delivery, type Hello, type NumberedCommand } from '../../src/protocol/browser';
import type { Command } from '../../src/protocol/commands';
import type { PanelEvent } from '../../src/protocol/events';

export interface LinkOptions {
  hello: () => Hello;
  receive: (events: PanelEvent[]) => void;
  save: (file: NonNullable<Delivery['download']>) => void;
  /** Hears what is wrong, or an empty text when nothing is. */
  report: (trouble: string) => void;
}

const RECONNECT_MS = 1000;

/** The way to the server. A command is kept until it is known to have arrived, and sent again after a reconnection. */
export class Link {
  private unconfirmed: NumberedCommand[] = [];
  private count = 0;
  private socket?: WebSocket;
  private silence?: number;

  constructor(private readonly options: LinkOptions) {
    this.connect();
  }

  send(command: Command): void {
    const numbered = { number: ++this.count, command };
    this.unconfirmed.push(numbered);
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(numbered));
  }

  private connect(): void {
    const socket = (this.socket = new WebSocket(new URL('.', location.href).href.replace(/^http/, 'ws')));
    socket.onopen = () => {
      for (const message of [this.options.hello(), ...this.unconfirmed]) socket.send(JSON.stringify(message));
      this.send({ type: 'ready' });
    };
    socket.onmessage = ({ data }) => {
      const { received, events, download } = JSON.parse(data as string) as Delivery;
      this.unconfirmed = this.unconfirmed.filter(({ number }) => number > received);
      this.expectWord();
      this.options.report('');
      if (events) this.options.receive(events);
      if (download) this.options.save(download);
    };
    socket.onclose = ({ code }) => this.lost(code);
    this.expectWord();
  }

  /** A connection that a sleeping phone has lost never says so. */
  private expectWord(): void {
    clearTimeout(this.silence);
    this.silence = setTimeout(() => this.lost(), HEARTBEAT_MS * 2.5);
  }

  private lost(code?: number): void {
    clearTimeout(this.silence);
    Object.assign(this.socket!, { onopen: null, onmessage: null, onclose: null }).close();
    if (code === WRONG_TOKEN) return this.options.report('Open the whole address that redline serve printed.');
    this.options.report('Reconnecting…');
    setTimeout(() => this.connect(), RECONNECT_MS);
  }
}
