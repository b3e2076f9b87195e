import path from 'node:path';
import {
  parseObject,
  projectKeys,
  serverKeysIn,
  valueUnder,
  type McpPlaces,
  type ServerEntry,
} from '../../context/mcp/config';
import { wordsOf } from '../../context/mcp/definition';
import { readJsonText, withValue } from '../../context/settings/json-text';
import { serverItem } from '../../context/settings/trust';
import { isSavedScope, type SavedScope } from '../../protocol/mcp';
import type { Values } from '../../protocol/values';
import { messageOf } from '../../protocol/wording';
import type { TrustStore } from '../../store/trust';
import { writeBytes } from '../../workspace/disk';
import { encode } from '../../workspace/encoding';
import { isInside, realPath } from '../../workspace/paths';

type Change = [keys: string[], value: unknown];

export async function addServer(
  { name, target, scope }: { name: string; target: string; scope: SavedScope },
  { userFile, folder }: McpPlaces,
  trust: TrustStore,
): Promise<void> {
  if (!/^[a-z\d][\w-]{0,63}$/i.test(name)) throw new Error('Name the server with up to 64 letters, digits, - and _.');
  if (scope !== 'user' && !folder) throw new Error('Open a folder first, or add the server for all projects.');
  const entry = entryFor(target.trim());
  const file = scope === 'project' ? path.join(folder!, '.mcp.json') : userFile;
  await change(file, scope === 'project' ? folder : undefined, (values) => {
    const owner = scope === 'local' ? ['projects', projectKeys(folder).at(-1)!] : [];
    const isBare = scope === 'project' && Object.keys(values).some((key) => key !== '$schema');
    const keys = [...owner, ...(isBare ? serverKeysIn(values) : ['mcpServers']), name];
    if (valueUnder(values, keys) !== undefined) throw new Error(`${file} has a server named ${name} already.`);
    return [[keys, entry]];
  });
  // The user has just typed this entry, and has not thereby seen anything else in the file.
  if (scope === 'project') trust.approve([serverItem(file, name, entry).fingerprint]);
}

export async function removeServer({ name, scope, file, keys }: ServerEntry, { folder }: McpPlaces): Promise<void> {
  if (!isSavedScope(scope))
    throw new Error(`${name} comes from your organisation, a flag or a plugin, so it can only be disabled.`);
  await change(file, scope === 'project' ? folder : undefined, () => [[keys, undefined]]);
}

export async function setDisabled(name: string, disabled: boolean, { userFile, folder }: McpPlaces): Promise<void> {
  if (!folder) throw new Error('A server is disabled for one project, so open a folder first.');
  const lists = projectKeys(folder).map((key) => ['projects', key, 'disabledMcpServers']);
  await change(userFile, undefined, (values) =>
    (disabled ? lists.slice(-1) : lists).flatMap((keys): Change[] => {
      const names = [valueUnder(values, keys) ?? []].flat();
      if (names.includes(name) === disabled) return [];
      return [[keys, disabled ? [...names, name] : names.filter((each) => each !== name)]];
    }),
  );
}

function entryFor(target: string): Values {
  if (/^https?:\/\/\S+$/i.test(target)) return { type: /\/sse\/?(\?|$)/.test(target) ? 'sse' : 'http', url: target };
  const words = wordsOf(target);
  const start = words.findIndex((word) => !/^\w+=/.test(word));
  if (start < 0) throw new Error('Give the command that starts the server, or its http(s) address.');
  const env = Object.fromEntries(words.slice(0, start).map((word) => word.split(/=(.*)/s, 2) as [string, string]));
  return { type: 'stdio', command: words[start], args: words.slice(start + 1), ...(start > 0 && { env }) };
}

/** Other keys, comments, line ends, the encoding and a link stay as they are. */
async function change(file: string, within: string | undefined, plan: (values: Values) => Change[]): Promise<void> {
  const target = realPath(file);
  if (within && !isInside(within, target)) throw new Error(`${file} leads out of the project, so it was not changed.`);
  const { text: before, format } = await readJsonText(target);
  let values: Values;
  try {
    values = parseObject(before);
  } catch (error) {
    throw new Error(`${file} has a mistake, so it was not changed. ${messageOf(error)}`, { cause: error });
  }
  const text = plan(values).reduce((sofar, [keys, value]) => withValue(sofar, keys, value), before);
  // Removing an only key can leave its trailing comma behind. What no longer parses is not written.
  parseObject(text);
  if (text !== before) await writeBytes(target, await encode({ text, format }), within ? undefined : 0o600);
}
