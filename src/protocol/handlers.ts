import type { Command, Handlers } from './commands';

// Apart from the commands, so that a run without a panel does not build their schemas.
export async function callHandler<Handled extends Command>(handlers: Handlers<Handled>, given: Handled): Promise<void> {
  const handler = handlers[given.type as Handled['type']] as (command: Handled) => unknown;
  await handler(given);
}
