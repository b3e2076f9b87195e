import { parseRule, type Rule } from '../../context/settings/rules';
import type { Entry, EntryOf } from '../../store/entries';
import type { SkillUse } from '../../store/extension-facts';

/** The skills that have been used, folded from the log. */
export class SkillState {
  /** Since the user's last message. */
  active: SkillUse[] = [];
  /** By file, all of them. */
  readonly used = new Map<string, SkillUse>();
  /** What each command that the user typed stood for, by its name and argument. Compaction sends it again. */
  readonly expansions = new Map<string, string>();
  /** By the id of their message, typed ones that have not been sent. */
  readonly queued = new Map<string, EntryOf<'skillUsed'>>();

  /** What takes the place of the conversation's model and effort. */
  get overrides(): Pick<SkillUse, 'model' | 'effort'> {
    const model = this.active.findLast((use) => use.model)?.model;
    const effort = this.active.findLast((use) => use.effort)?.effort;
    return { ...(model && { model }), ...(effort && { effort }) };
  }

  get folders(): string[] {
    return [...this.used.values()].flatMap(({ folder }) => folder ?? []);
  }

  apply(entry: Entry): void {
    if (entry.type === 'skillUsed') {
      if (entry.typed) this.queued.set(entry.typed.queuedId, entry);
      else this.begin(entry.use);
    }
    if (entry.type !== 'user') return;
    this.active = [];
    const { use, typed } = this.queued.get(entry.queuedId ?? '') ?? {};
    if (!use || !typed) return;
    this.queued.delete(typed.queuedId);
    this.begin(use);
    this.expansions.set(typed.name, typed.text);
  }

  private begin(use: SkillUse): void {
    this.active.push(use);
    this.used.set(use.file, use);
  }
}

export function rulesOf({ file, allowedTools, disallowedTools }: SkillUse): Rule[] {
  const rules = (verdict: Rule['verdict'], texts: string[]): Rule[] =>
    texts.flatMap((text): Rule | [] => {
      const syntax = parseRule(text);
      return syntax ? { ...syntax, verdict, text, scope: 'conversation', file } : [];
    });
  return [...rules('deny', disallowedTools), ...rules('allow', allowedTools)];
}
