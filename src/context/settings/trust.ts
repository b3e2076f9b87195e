import type { TrustItem } from '../../protocol/permissions';
import { isObject } from '../../protocol/values';
import { fingerprint } from '../../store/trust';
import type { SettingsFile } from './file';

/** The keys by which a repository could run something or widen access. Any other key applies without being trusted. */
const GRANTING_KEYS = {
  'permissions.additionalDirectories': 'Extra folder',
  'permissions.defaultMode': 'Starting mode',
  hooks: 'Hook',
  disableAllHooks: 'Switches hooks off',
  env: 'Environment variable',
  apiKeyHelper: 'Command for the API key',
  enableAllProjectMcpServers: 'Enables all MCP servers',
  enabledMcpjsonServers: 'Enables an MCP server',
  enabledPlugins: 'Plugin',
  autoMemoryDirectory: 'Memory folder',
};

export function valueAt(values: unknown, key: string): unknown {
  return key.split('.').reduce((value, name) => (isObject(value) ? value[name] : undefined), values);
}

export function allowRuleItem(file: string, rule: string): TrustItem {
  return trustItem(file, 'Allow rule', rule);
}

export function settingsItems({ file, values, rules }: SettingsFile): TrustItem[] {
  return [
    ...rules.filter((rule) => rule.verdict === 'allow').map((rule) => allowRuleItem(file, rule.text)),
    ...Object.entries(GRANTING_KEYS).flatMap(([key, kind]) => itemsIn(file, kind, valueAt(values, key))),
  ];
}

export function mcpItems({ file, values }: SettingsFile): TrustItem[] {
  return itemsIn(file, 'MCP server', values.mcpServers ?? values);
}

export function serverItem(file: string, name: string, entry: unknown): TrustItem {
  return itemsIn(file, 'MCP server', { [name]: entry })[0]!;
}

function itemsIn(file: string, kind: string, value: unknown): TrustItem[] {
  if (value === undefined) return [];
  const written = (part: unknown): string => (typeof part === 'string' ? part : JSON.stringify(part));
  const texts = isObject(value)
    ? Object.entries(value).map(([name, part]) => `${name}: ${written(part)}`)
    : [value].flat().map(written);
  return texts.map((text) => trustItem(file, kind, text));
}

export function trustItem(file: string, kind: string, text: string): TrustItem {
  return { fingerprint: fingerprint(JSON.stringify([file, kind, text])), file, kind, text };
}
