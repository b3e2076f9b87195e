import { parse, printParseErrorCode, visit, type ParseError } from 'jsonc-parser';
import type { NoticeItem } from '../../protocol/items';
import { VERDICTS, type SettingsScope, type Verdict } from '../../protocol/permissions';
import { isObject, type Values } from '../../protocol/values';
import { messageOf, shortened } from '../../protocol/wording';
import { readDecoded } from '../../workspace/disk';
import { parseRule, toolsNamedIn, type Rule } from './rules';

export type SettingsProblem = Pick<NoticeItem, 'text' | 'place'>;

export interface SettingsFile {
  scope: SettingsScope;
  file: string;
  /** The parsed object. Of a broken file, as much as could be made out. */
  values: Values;
  broken: boolean;
  rules: Rule[];
  problems: SettingsProblem[];
}

export const JSON_OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

export async function readSettingsFile(scope: SettingsScope, file: string): Promise<SettingsFile | undefined> {
  try {
    const saved = await readDecoded(file);
    if (!saved) return undefined;
    const { text, format } = saved;
    if (format.binary || text.includes('\0')) throw new Error('It is neither UTF-8 nor UTF-16 with a byte order mark.');
    return parseSettings(scope, file, text);
  } catch (error) {
    const text = `${file} cannot be read. ${messageOf(error)} Until it can, every call asks first.`;
    const problems = [{ text, place: { path: file } }];
    return { scope, file, values: {}, broken: true, rules: standIns(['*'], scope, file), problems };
  }
}

export function parseSettings(scope: SettingsScope, file: string, text: string): SettingsFile {
  const errors: ParseError[] = [];
  // The parser turns a `__proto__` key into inherited values, which would take effect without being shown for trust.
  const parsed: unknown = structuredClone(parse(text, errors, JSON_OPTIONS) ?? {});
  const values = isObject(parsed) ? parsed : {};
  const { rules, problems } = rulesIn(scope, file, text);
  const [first] = errors;
  if (!first && values === parsed) return { scope, file, values, broken: false, rules, problems };

  const line = text.slice(0, first?.offset ?? 0).split(/\r\n?|\n/).length;
  const cause = first ? printParseErrorCode(first.error).replace(/\B[A-Z]/g, ' $&') : 'An object is expected';
  const restrictions = /\b(deny|ask)\b.*/s.exec(text)?.[0] ?? '';
  const caution = restrictions && ', and whatever its deny rules might stop asks first';
  return {
    scope,
    file,
    values,
    broken: true,
    // One missing bracket can put deny rules under "allow".
    rules: [...rules.filter((rule) => rule.verdict !== 'allow'), ...standIns(toolsNamedIn(restrictions), scope, file)],
    problems: [
      {
        text: `${file}, line ${line}: ${cause.toLowerCase()}. Until that is fixed, the file grants nothing${caution}.`,
        place: { path: file, line },
      },
    ],
  };
}

/** Walks the text rather than the parsed object, where a second "deny" key would have replaced the first. */
function rulesIn(scope: SettingsScope, file: string, text: string): Pick<SettingsFile, 'rules' | 'problems'> {
  const rules: Rule[] = [];
  const problems: SettingsProblem[] = [];
  const add = (verdict: Verdict, value: unknown, line: number): void => {
    const syntax = typeof value === 'string' ? parseRule(value) : undefined;
    if (syntax) return void rules.push({ ...syntax, verdict, text: String(value), scope, file });
    const guesses = verdict === 'allow' ? [] : standIns(toolsNamedIn(String(value)), scope, file);
    rules.push(...guesses);
    const where = file ? `${file}, line ${line + 1}` : 'On the command line';
    const outcome = guesses[0] ? `Until that is fixed, ${guesses[0].tool} asks first.` : 'It is ignored.';
    problems.push({
      text: `${where}: ${shortened(JSON.stringify(value), 200)} is not a rule like Tool(specifier). ${outcome}`,
      place: file ? { path: file, line: line + 1 } : undefined,
    });
  };
  visit(
    text,
    {
      onLiteralValue(value: unknown, _offset, _length, line, _column, pathOf) {
        const [section, key] = pathOf();
        const verdict = VERDICTS.find((candidate) => candidate === key);
        if (section === 'permissions' && verdict && value !== null) add(verdict, value, line);
      },
    },
    JSON_OPTIONS,
  );
  return { rules, problems };
}

function standIns(tools: string[], scope: SettingsScope, file: string): Rule[] {
  return tools.map((tool) => ({ verdict: 'ask', tool, text: tool, scope, file, standIn: true }));
}
