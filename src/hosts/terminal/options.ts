import { parseArgs } from 'node:util';
import { MODES, type Mode } from '../../protocol/modes';
import { messageOf } from '../../protocol/wording';

export const USAGE = `Usage: redline -p [options] "what to do"

Runs one turn in the current folder and prints the answer. Piped input is added to the message.

  -p, --print               Run without asking; whatever would need an answer is denied
  --model <id>              A model id, or opus, sonnet, haiku or fable
  --permission-mode <mode>  ${MODES.join(', ')}
  -c, --continue            Go on with this folder's latest conversation
  -h, --help                Show this text
  -v, --version             Show the version

Set ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN, and ANTHROPIC_BASE_URL for another server.
`;

export class UsageError extends Error {}

export interface Options {
  prompt: string;
  print: boolean;
  help: boolean;
  version: boolean;
  continue: boolean;
  model?: string;
  mode?: Mode;
}

export function parseOptions(args: string[]): Options {
  try {
    const { values, positionals } = parseArgs({
      args,
      allowPositionals: true,
      options: {
        print: { type: 'boolean', short: 'p', default: false },
        help: { type: 'boolean', short: 'h', default: false },
        version: { type: 'boolean', short: 'v', default: false },
        continue: { type: 'boolean', short: 'c', default: false },
        model: { type: 'string' },
        'permission-mode': { type: 'string' },
      },
    });
    if (values.model === '') throw new Error('--model needs a model id.');
    return { ...values, prompt: positionals.join(' '), mode: parseMode(values['permission-mode']) };
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
}

function parseMode(given: string | undefined): Mode | undefined {
  const mode = MODES.find((candidate) => candidate === given);
  if (given !== undefined && !mode) throw new Error(`--permission-mode takes ${MODES.join(', ')}; not "${given}".`);
  return mode;
}
