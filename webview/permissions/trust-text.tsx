import type { JSX } from 'preact';
import type { TrustItem } from '../../src/protocol/permissions';
import { VisibleText } from '../visible-text';

type Field = [name: string, value: string];

/** A hook or a server as its name and a line for each field. Anything else is shown as it is written. */
export function TrustText({ item: { kind, text } }: { item: TrustItem }): JSX.Element {
  const [, name, json] = /^([^:]*): ([[{].*)$/s.exec(text) ?? [];
  const fields = json && ['Hook', 'MCP server'].includes(kind) ? fieldsIn(json) : [];
  if (!name || fields.length === 0) return <VisibleText text={text} />;
  return (
    <>
      <b>
        <VisibleText text={name} />
      </b>
      {fields.map(([field, value]) => (
        <div class="trust-field">
          <span class="faint">
            <VisibleText text={field} />
          </span>{' '}
          <span>
            <VisibleText text={value} />
          </span>
        </div>
      ))}
    </>
  );
}

function fieldsIn(json: string): Field[] {
  try {
    return fieldsOf(JSON.parse(json), []).filter(([field, value]) => field !== 'type' || value !== 'command');
  } catch {
    return [];
  }
}

function fieldsOf(value: unknown, keys: string[]): Field[] {
  const name = keys.slice(keys[0] === 'hooks' ? 1 : 0).join('.');
  if (typeof value !== 'object' || value === null) return [[name, String(value)]];
  if (!Array.isArray(value)) return Object.entries(value).flatMap(([key, part]) => fieldsOf(part, [...keys, key]));
  if (value.some((part) => typeof part !== 'string')) return value.flatMap((part) => fieldsOf(part, keys));
  const words = (value as string[]).map((word) => (/^[^\s"]+$/.test(word) ? word : JSON.stringify(word)));
  return words.length > 0 ? [[name, words.join(' ')]] : [];
}
