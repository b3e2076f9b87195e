import type { Prompt } from '@modelcontextprotocol/sdk/types.js';
import { qualified, wordsOf } from '../../context/mcp/definition';
import type { CommandInfo } from '../../protocol/slash';
import { isObject } from '../../protocol/values';
import { shortened } from '../../protocol/wording';
import { textOf } from './results';
import type { Server } from './server';

export interface ServerPrompt extends CommandInfo {
  expand(argument: string): Promise<string>;
}

const PATIENCE_MS = 30_000;

/** A server's prompts as `/` commands. */
export function promptsOf(server: Server): ServerPrompt[] {
  return (server.catalog?.prompts ?? []).map((prompt) => ({
    name: qualified(server.name, prompt.name),
    description: shortened(prompt.description ?? `A prompt of ${server.name}`, 200),
    argumentHint: prompt.arguments?.map(({ name, required }) => (required ? `<${name}>` : `[${name}]`)).join(' '),
    async expand(argument) {
      const params = { name: prompt.name, arguments: argumentsOf(prompt, argument) };
      const { messages } = await server.use(
        (connection) => connection.ask('prompts/get', params, {}),
        AbortSignal.timeout(PATIENCE_MS),
      );
      const texts = [messages]
        .flat()
        .filter(isObject)
        .map(({ content }) => textOf(content));
      return shortened(texts.join('\n\n').toWellFormed(), server.maxCharacters);
    },
  }));
}

/** One word each, in order. The last takes the rest. */
function argumentsOf({ arguments: wanted = [] }: Prompt, typed: string): Record<string, string> {
  const words = wordsOf(typed);
  const missing = wanted.slice(words.length).find(({ required }) => required);
  if (missing) throw new Error(`It needs a value for ${missing.name}.`);
  const valueAt = (index: number): string =>
    words.slice(index, index < wanted.length - 1 ? index + 1 : undefined).join(' ');
  return Object.fromEntries(wanted.slice(0, words.length).map(({ name }, index) => [name, valueAt(index)]));
}
