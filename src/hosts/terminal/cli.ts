import fs from 'node:fs';
import { assertFitsMessage } from '../../protocol/input';
import { messageOf } from '../../protocol/wording';
import { parseOptions, USAGE, UsageError } from './options';

/** Set by the build. */
declare const REDLINE_VERSION: string;

const PIPE_PATIENCE_MS = 3000;

async function main(): Promise<number> {
  if (process.argv[2] === 'serve') {
    await setUpNetwork();
    return (await import('../web/serve')).serve(process.argv.slice(3));
  }
  const options = parseOptions(process.argv.slice(2));
  if (options.help || options.version) {
    process.stdout.write(options.help ? USAGE : `${REDLINE_VERSION}\n`);
    return 0;
  }
  if (options.list) return (await import('./list')).listConversations(options);
  await setUpNetwork();
  if (!options.print) {
    if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb')
      throw new UsageError('The chat needs a terminal. In a pipe or a script, give -p and a message.');
    return (await import('./repl/main')).runRepl(options, REDLINE_VERSION);
  }
  const [piped, { runHeadless }] = await Promise.all([readPipedInput(options.prompt !== ''), import('./headless')]);
  const text = [options.prompt, piped].filter((part) => part.trim()).join('\n\n');
  if (!text) throw new UsageError('The message is empty. Give it as an argument, or pipe it in.');
  return runHeadless(options, text);
}

async function setUpNetwork(): Promise<void> {
  (await import('./network')).setUpFetch(process.env);
}

async function readPipedInput(hasPrompt: boolean): Promise<string> {
  const input = fs.fstatSync(0);
  if (input.isCharacterDevice()) return '';
  // A parent program often leaves its child's input open and unused. A shell's pipe is a FIFO, and is waited for.
  if (hasPrompt && input.isSocket()) {
    const arrived = await new Promise((resolve) => {
      const timer = setTimeout(resolve, PIPE_PATIENCE_MS, false);
      process.stdin.once('readable', () => resolve(Boolean(timer.close())));
    });
    if (!arrived) return (process.stdin.destroy(), '');
  }
  let text = '';
  for await (const piece of process.stdin.setEncoding('utf8') as AsyncIterable<string>)
    assertFitsMessage((text += piece));
  return text.replace(/^\ufeff/, '');
}

// The reader may have gone, as with `| head`.
process.stdout.on('error', () => {});
main().then(
  (code) => (process.exitCode = code),
  (error: unknown) => {
    const isUsage = error instanceof UsageError;
    process.stderr.write(`redline: ${messageOf(error)}${isUsage ? ' See redline --help.' : ''}\n`);
    process.exitCode = isUsage ? 2 : 1;
  },
);
