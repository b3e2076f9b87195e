import path from 'node:path';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import * as z from 'zod';
import { messageOf } from '../protocol/wording';
import { readBytes } from '../workspace/disk';
import { decode } from '../workspace/encoding';

export interface Settings {
  allow: string[];
  model?: string;
  /** Files that could not be understood, each with its cause. */
  problems: string[];
}

const schema = z.object({
  permissions: z.object({ allow: z.array(z.string()).optional() }).optional(),
  model: z.string().optional(),
});

/** Read from disk each time, never through the change set, so that a staged edit can grant nothing. */
export async function loadSettings(claudeHome: string): Promise<Settings> {
  const file = path.join(claudeHome, 'settings.json');
  try {
    const saved = await readBytes(file);
    const { permissions, model } = schema.parse(saved ? parseJson((await decode(saved.bytes)).text) : {});
    return { allow: permissions?.allow ?? [], model, problems: [] };
  } catch (error) {
    const cause = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    return { allow: [], problems: [`${file} is ignored: ${cause}`] };
  }
}

function parseJson(text: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (first)
    throw new Error(`${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split('\n').length}.`);
  return value ?? {};
}
