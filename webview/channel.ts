// The only module that knows how the panel reaches its host.
import type { Command } from '../src/protocol/commands';
import type { PanelEvent } from '../src/protocol/events';

declare function acquireVsCodeApi(): {
  postMessage(command: Command): void;
  setState(state: unknown): void;
  isBrowser?: boolean;
};

const host = acquireVsCodeApi();

/** Without one, what would open or change something in it is not offered. */
export const hasEditor = !host.isBrowser;

export function send(command: Command): void {
  host.postMessage(command);
}

/** What a tab comes back to after a reload. */
export function remember(conversationId: string): void {
  host.setState({ conversationId });
}

export function listen(receive: (events: PanelEvent[]) => void): void {
  window.addEventListener('message', ({ data }) => {
    if (Array.isArray(data)) receive(data as PanelEvent[]);
  });
}
