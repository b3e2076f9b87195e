import { parseArgs } from 'node:util';
import { messageOf } from '../../protocol/wording';
import {
  PERMISSION_FLAGS,
  PERMISSION_USAGE,
  permissionOptions,
  withOneRulePerFlag,
  type PermissionOptions,
} from './permission-flags';
import { RUN_FLAGS, RUN_USAGE, runOptions, type RunOptions } from './run-flags';

export const USAGE = `Usage: redline [options] ["first message"]
       redline -p [options] "what to do"

Opens a chat in the current folder. With -p, it runs one turn, adds piped input to the message,
and prints the answer. "redline serve" shows the chat in a browser.

  -p, --print               Run without asking; whatever would need an answer is denied
  --model <id>              A model id, or opus, sonnet, haiku or fable
${RUN_USAGE}
${PERMISSION_USAGE}
  --mcp-config <file|json>  Add MCP servers for this run; may be repeated
  --strict-mcp-config       Use no other MCP servers
  -c, --continue            Go on with this folder's latest conversation
  -r, --resume <id>         Go on with that conversation
  --list                    List this folder's conversations, with their ids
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
  list: boolean;
  resume?: string;
  model?: string;
  permissions: PermissionOptions;
  run: RunOptions;
  mcp: { configs: string[]; only: boolean };
}

export function parseOptions(args: string[]): Options {
  try {
    const { values, positionals } = parseArgs({
      args: withOneRulePerFlag(args),
      allowPositionals: true,
      options: {
        print: { type: 'boolean', short: 'p', default: false },
        help: { type: 'boolean', short: 'h', default: false },
        version: { type: 'boolean', short: 'v', default: false },
        continue: { type: 'boolean', short: 'c', default: false },
        resume: { type: 'string', short: 'r' },
        list: { type: 'boolean', default: false },
        model: { type: 'string' },
        'mcp-config': { type: 'string', multiple: true, default: [] },
        'strict-mcp-config': { type: 'boolean', default: false },
        ...PERMISSION_FLAGS,
        ...RUN_FLAGS,
      },
    });
    if (values.resume === '') throw new Error('--resume needs an id.');
    if (values.resume && values.continue) throw new Error('Give either --resume or --continue.');
    if (values.model === '') throw new Error('--model needs a model id.');
    const mcp = { configs: values['mcp-config'], only: values['strict-mcp-config'] };
    return {
      ...values,
      mcp,
      prompt: positionals.join(' '),
      permissions: permissionOptions(values),
      run: runOptions(values),
    };
  } catch (error) {
    throw new UsageError(messageOf(error).replace(/ To specify a positional argument.*/s, ''));
  }
}
