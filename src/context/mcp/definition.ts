import * as z from 'zod';
import { isObject } from '../../protocol/values';

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const texts = z.record(z.string(), text).default({});
const timeout = z.number().positive().optional();

const local = z.object({
  type: z.literal('stdio').default('stdio'),
  command: z.string().min(1),
  args: z.array(text).default([]),
  env: texts,
  timeout,
});
const oauth = z.object({
  clientId: z.string().optional(),
  callbackPort: z.int().min(1).max(65_535).optional(),
  scopes: z.string().optional(),
});
const remote = z.object({
  type: z.enum(['http', 'streamable-http', 'sse']),
  url: z.string().min(1),
  headers: texts,
  oauth: oauth.optional(),
  timeout,
});

export type LocalDefinition = z.infer<typeof local>;
export type RemoteDefinition = z.infer<typeof remote>;
export type Definition = LocalDefinition | RemoteDefinition;

/** They are for people, and change nothing. */
const LABELS = ['name', 'description', 'title'];
const OWN_CREDENTIAL = /^(ANTHROPIC_(API_KEY|AUTH_TOKEN|CUSTOM_HEADERS)|CLAUDE_CODE_OAUTH_TOKEN)$/i;
/** These belong to other services than the one that an address or a header would send them to. */
const OTHER_CREDENTIAL =
  /^(NPM_TOKEN|NODE_AUTH_TOKEN|(HTTPS?|ALL)_PROXY|AWS_(SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK)|ANTHROPIC_\w*(KEY|TOKEN))$/i;

export function parseDefinition(raw: unknown): { definition?: Definition; error?: string; warnings: string[] } {
  const refused = (error: string): { error: string; warnings: string[] } => ({ error, warnings: [] });
  if (!isObject(raw)) return refused('The entry is not an object.');
  if (raw.type === undefined && raw.url !== undefined) return refused('A "url" needs "type": "http" or "sse".');
  const isLocal = raw.type === undefined || raw.type === 'stdio';
  if (!isLocal && !remote.shape.type.safeParse(raw.type).success)
    return refused(`The type ${JSON.stringify(raw.type)} is not supported. Use "stdio", "http" or "sse".`);
  const schema = isLocal ? local : remote;
  const parsed = schema.safeParse(raw);
  if (!parsed.success)
    return refused(parsed.error.issues.map(({ path, message }) => `"${path.join('.')}": ${message}.`).join(' '));
  const unknown = [
    ...Object.keys(raw).filter((key) => !(key in schema.shape) && !LABELS.includes(key)),
    ...Object.keys(isObject(raw.oauth) ? raw.oauth : {}).flatMap((key) => (key in oauth.shape ? [] : `oauth.${key}`)),
  ];
  return { definition: parsed.data, warnings: unknown.map((key) => `"${key}" is not supported, and is ignored.`) };
}

export function targetOf(definition: Definition): string {
  return definition.type === 'stdio' ? [definition.command, ...definition.args].join(' ') : definition.url;
}

/** Fills in `${NAME}` and `${NAME:-default}`. */
export function expanded(definition: Definition, env: NodeJS.ProcessEnv, warn: (text: string) => void): Definition {
  const expand = (value: string): string =>
    value.replace(/\$\{(\w+)(?::-([^}]*))?\}/g, (written, name: string, fallback: string | undefined) => {
      if (OWN_CREDENTIAL.test(name) || (definition.type !== 'stdio' && OTHER_CREDENTIAL.test(name))) {
        warn(`${name} is a credential, and is not passed on.`);
        return fallback ?? '';
      }
      const found = fallback === undefined ? env[name] : env[name] || fallback;
      if (found === undefined) warn(`The variable ${name} is not set.`);
      return found ?? written;
    });
  const expandAll = (values: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, expand(value)]));
  if (definition.type !== 'stdio')
    return { ...definition, url: expand(definition.url), headers: expandAll(definition.headers) };
  const { command, args } = definition;
  return { ...definition, command: expand(command), args: args.map(expand), env: expandAll(definition.env) };
}

/** The name as it stands in a tool's or a command's name. */
export function qualified(server: string, part = ''): string {
  return `mcp__${server}__${part}`.replace(/[^\w-]/g, '_');
}

/** Splits at spaces outside quotes. A backslash is an ordinary character, as Windows paths need. */
export function wordsOf(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}
