import { parseSettings } from '../../context/settings/file';
import { readJsonText, withValue } from '../../context/settings/json-text';
import { localSettingsFile } from '../../context/settings/loader';
import { allowRuleItem, valueAt } from '../../context/settings/trust';
import type { TrustStore } from '../../store/trust';
import { writeBytes } from '../../workspace/disk';
import { encode } from '../../workspace/encoding';
import { excludeFromGit } from '../../workspace/git';
import { isInside, realPath } from '../../workspace/paths';

/** Adds allow rules to the folder's local settings. Comments, other keys, line ends and the encoding stay. */
export async function saveAllowRules(rules: string[], folder: string, trust: TrustStore): Promise<void> {
  const file = localSettingsFile(folder);
  const target = realPath(file);
  if (!isInside(folder, target)) throw new Error(`${file} leads out of the project, so no rule was saved.`);
  const { text: before, format } = await readJsonText(target);
  let text = before;
  for (const rule of rules) {
    const { broken, values } = parseSettings('local', file, text);
    const existing = valueAt(values, 'permissions.allow') ?? [];
    if (broken || !Array.isArray(existing))
      throw new Error(`${file} has a mistake, so no rule was saved. Fix it first.`);
    if (!existing.includes(rule)) text = withValue(text, ['permissions', 'allow', -1], rule);
  }
  // The user has just seen these rules, and has not thereby seen anything else in the file.
  trust.approve(rules.map((rule) => allowRuleItem(file, rule).fingerprint));
  excludeFromGit(folder, '**/.claude/settings.local.json');
  await writeBytes(target, await encode({ text, format }));
}
