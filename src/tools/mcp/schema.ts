import { Ajv2020 } from 'ajv/dist/2020.js';
import { isObject } from '../../protocol/values';
import type { JsonSchema } from '../tool';

const MAX_CHARACTERS = 200_000;
const FIELD_NAME = /^[\w.-]{1,64}$/;
const HOLDS_SCHEMAS = /^(items|prefixItems|additionalProperties|not|if|then|else|contains|(any|one|all)Of)$/;
const HOLDS_SCHEMAS_BY_NAME = /^(properties|patternProperties|\$defs|definitions)$/;

let checker: Ajv2020 | undefined;

/** The API takes draft 2020-12 only, and a definition once sent stays for good. So what it would reject throws here. */
export function acceptableSchema(given: unknown): JsonSchema {
  if (!isObject(given) || (given.type ?? 'object') !== 'object') throw new Error('its input is not an object');
  const json = JSON.stringify(given, (_, value: unknown) => (typeof value === 'string' ? value.toWellFormed() : value));
  if (json.length > MAX_CHARACTERS) throw new Error('its schema is longer than 200,000 characters');
  const schema = modernised(JSON.parse(json)) as JsonSchema;
  checker ??= new Ajv2020({ strict: false, logger: false });
  if (checker.validateSchema(schema) !== true)
    throw new Error(checker.errorsText(checker.errors, { dataVar: 'schema' }));
  const parts = [schema, schema.oneOf, schema.anyOf, schema.allOf].flat().filter(isObject);
  const misnamed = parts.flatMap((part) => Object.keys(part.properties ?? {})).find((name) => !FIELD_NAME.test(name));
  if (misnamed !== undefined) throw new Error(`the API takes no field named ${JSON.stringify(misnamed)}`);
  return schema;
}

/** Rewrites what older drafts say differently. */
function modernised(node: unknown): unknown {
  if (Array.isArray(node)) return node.map(modernised);
  if (!isObject(node)) return node;
  const entries = Object.entries(node).flatMap(([key, value]): [string, unknown][] => {
    if (key === '$schema' || (value === null && key !== 'const' && key !== 'default')) return [];
    if (key === 'required' && typeof value === 'boolean') return [];
    if (/^exclusiveM(in|ax)imum$/.test(key) && typeof value === 'boolean') {
      const bound = node[key.slice('exclusive'.length).toLowerCase()];
      return value && bound !== undefined ? [[key, bound]] : [];
    }
    if (HOLDS_SCHEMAS_BY_NAME.test(key) && isObject(value))
      return [[key, Object.fromEntries(Object.entries(value).map(([name, part]) => [name, modernised(part)]))]];
    const name = key === 'items' && Array.isArray(value) ? 'prefixItems' : key;
    return [[name, HOLDS_SCHEMAS.test(key) ? modernised(value) : value]];
  });
  return Object.fromEntries(entries);
}
