import { randomUUID } from 'node:crypto';
import type { SettingsProblem } from '../../context/settings/file';
import { localSettingsFile } from '../../context/settings/loader';
import { parseRule, type Rule } from '../../context/settings/rules';
import type { Settings } from '../../context/settings/settings';
import type { Attachment, Chip } from '../../protocol/attachments';
import type { CommandOf } from '../../protocol/commands';
import type { Mode } from '../../protocol/modes';
import type { RuleEntry, TrustItem } from '../../protocol/permissions';
import type { CallPrompt } from '../../protocol/prompts';
import type { ContextItem, UserMessage } from '../../store/entries';
import type { TrustStore } from '../../store/trust';
import { statOf } from '../../workspace/disk';
import type { Journal } from '../journal';
import type { Prompts } from '../prompts';
import { mayAttach } from './decide';
import { asResolved } from './files';
import { modeItem, modeRefusal, offeredModes, refusedModes } from './modes';
import type { Policy } from './policy';
import type { PolicySource } from './policy-source';
import { saveAllowRules } from './save-rules';

/** What skills, agents and plugins add to the settings. */
export interface Extras {
  /** Reads their files again. */
  refresh(): Promise<void>;
  rules(): Rule[];
  readableFolders(): string[];
  untrusted(): TrustItem[];
  problems(): SettingsProblem[];
}

export interface PermissionsOptions {
  extras: () => Extras;
  journal: Journal;
  prompts: Prompts;
  source: PolicySource;
  trust: TrustStore;
  readableFolders: string[];
  noteFolders: (settings: Settings) => string[];
}

const SANDBOX_NOTICE =
  'Your settings ask for a sandbox, which Redline does not have. Every command that is not read-only asks first.';

/** One conversation's permissions: the policy in force, what the user can do about it, and what they see of it. */
export class Permissions {
  /** The id of each warning's notice, by its text. */
  private readonly warnings = new Map<string, string>();
  private readonly listed = new WeakMap<Policy['rules'], RuleEntry[]>();
  /** Added before the first message, when there is no log to hold them. */
  private readonly earlyDirectories: string[] = [];
  private latest?: { settings: Settings; policy: Policy };

  constructor(private readonly options: PermissionsOptions) {}

  settings(): Promise<Settings> {
    return this.options.source.options.settings.load();
  }

  /** Asked for before every call, which also keeps the status and the warnings up to date. */
  async policy(forOneCall: Rule[] = []): Promise<Policy> {
    const extras = this.options.extras();
    const { journal, source, readableFolders, noteFolders } = this.options;
    const settings = await this.settings();
    const refusal = modeRefusal(journal.state.preferences.mode, settings);
    if (refusal && !journal.view.status.readOnly) {
      journal.prefer({ type: 'mode', mode: 'default' });
      journal.flash('warning', `${refusal} The mode is now Manual.`);
    }
    const { permissions, preferences } = journal.state;
    const policy = source.policyOf(settings, {
      mode: refusal ? 'default' : preferences.mode,
      rules: permissions.rules,
      directories: [...permissions.directories, ...this.earlyDirectories],
      readableFolders: [...readableFolders, ...extras.readableFolders()],
      noteFolders: noteFolders(settings),
    });
    const withRules = (more: Rule[]): Policy => {
      const lent = more.filter(({ verdict }) => verdict !== 'allow' || !settings.managedRulesOnly);
      return lent.length > 0 ? { ...policy, rules: policy.rules.holding([...policy.rules.all, ...lent]) } : policy;
    };
    const standing = withRules(extras.rules());
    this.latest = { settings, policy: standing };
    this.publish(settings, standing);
    return forOneCall.length > 0 ? withRules([...extras.rules(), ...forOneCall]) : standing;
  }

  startTurn(): void {
    const directories = this.earlyDirectories.splice(0);
    if (directories.length > 0) this.options.journal.record({ type: 'granted', directories });
  }

  /** What the model hears of all this. Manual is what the system prompt describes, so it goes unsaid at first. */
  async contextItems(): Promise<ContextItem[]> {
    const { mode, directories } = await this.policy();
    const isPlain = mode === 'default' && directories.length === 0;
    return isPlain && !this.options.journal.state.sent.has('mode') ? [] : [modeItem(mode, directories)];
  }

  /** Whether a note to the model may quote the file, whose text may be the user's own. It goes by the last policy. */
  mayQuote(file: string): boolean {
    const policy = this.latest?.policy;
    return policy !== undefined && mayAttach(asResolved(file), policy);
  }

  /** Leaves out text from guarded files, even if the user pinned it, and says so. */
  async screen(attachments: Attachment[]): Promise<Attachment[]> {
    if (attachments.length === 0) return attachments;
    const policy = await this.policy();
    return attachments.filter((attachment) => {
      if (attachment.kind !== 'selection' || mayAttach(policy.paths.resolve(attachment.path), policy)) return true;
      const label = policy.paths.label(attachment.path);
      const text = `The selection in ${label} was not sent: the file may hold secrets, or a rule guards it.`;
      this.options.journal.notify('warning', text);
      this.takeChipBack(attachment.path);
      return false;
    });
  }

  /** The chips under a message say what went with it. */
  private takeChipBack(file: string): void {
    const { journal } = this.options;
    const withheld = ({ kind, path }: Chip): boolean => kind === 'selection' && path === file;
    const item = [...journal.view.items.values()].findLast((item) => item.kind === 'user' && item.chips.some(withheld));
    if (item?.kind !== 'user') return;
    journal.record({ type: 'shown', item: { ...item, chips: item.chips.filter((chip) => !withheld(chip)) } });
  }

  async setMode(mode: Mode): Promise<void> {
    const { journal, prompts } = this.options;
    // A mode on offer is set at once, so that quick presses of Shift+Tab keep their order.
    const refusal = !journal.view.status.modes.includes(mode) && modeRefusal(mode, await this.settings());
    if (refusal) throw new Error(refusal);
    journal.prefer({ type: 'mode', mode });
    prompts.reconsider();
  }

  async addDirectory(given: string): Promise<string> {
    const { journal, source } = this.options;
    const folder = source.options.paths.resolve(given).real;
    if (!statOf(folder)?.isDirectory()) throw new Error(`${folder} is not a folder.`);
    if (journal.log.exists) journal.record({ type: 'granted', directories: [folder] });
    else this.earlyDirectories.push(folder);
    await this.refresh();
    return folder;
  }

  async trustFolder(fingerprints: string[]): Promise<void> {
    this.options.trust.approve(fingerprints);
    await this.refresh();
  }

  async refresh(): Promise<void> {
    await this.options.extras().refresh();
    await this.policy();
    this.options.prompts.reconsider();
  }

  /** Gives the message that asks the agent to make the call again. */
  approveRetry(id: string): UserMessage {
    const { journal } = this.options;
    const { denial, callKey } = journal.state.permissions.denials.find((each) => each.denial.id === id) ?? {};
    if (!denial?.retriable || !callKey) throw new Error('Only a change of the rules or the mode can allow that call.');
    journal.record({ type: 'retryApproved', callKey });
    const text = `I approve this ${denial.tool} call, once. Make it again, unchanged:\n\n${denial.subject}`;
    return { text, attachments: [], chips: [] };
  }

  /** What a prompt offers besides "once". */
  offer(rules: string[]): CallPrompt['remember'] {
    const { paths, restricted } = this.options.source.options;
    if (rules.length === 0 || this.latest?.settings.managedRulesOnly) return undefined;
    return { rules, file: paths.roots.length > 0 && !restricted() ? localSettingsFile(paths.folder) : undefined };
  }

  async remember({ scope, rules: given }: NonNullable<CommandOf<'answer'>['remember']>): Promise<void> {
    const { journal, source, trust, prompts } = this.options;
    const rules = given.map((rule) => rule.trim());
    const malformed = rules.find((rule) => !parseRule(rule));
    if (malformed !== undefined) throw new Error(`"${malformed}" is not a rule like Tool(specifier).`);
    if (scope === 'conversation') journal.record({ type: 'granted', rules });
    else if (this.offer(rules)?.file) await saveAllowRules(rules, source.options.paths.folder, trust);
    else throw new Error('No rule can be saved here.');
    prompts.reconsider();
  }

  /** Each is shown once, and taken away when it no longer holds. */
  private warn(problems: SettingsProblem[]): void {
    const { journal } = this.options;
    for (const [text, id] of this.warnings) {
      if (problems.some((problem) => problem.text === text)) continue;
      this.warnings.delete(text);
      journal.emit({ type: 'removeItem', id });
    }
    for (const problem of problems) {
      if (this.warnings.has(problem.text)) continue;
      const id = randomUUID();
      this.warnings.set(problem.text, id);
      journal.emit({ type: 'item', item: { kind: 'notice', id, level: 'warning', ...problem } });
    }
  }

  private publish(settings: Settings, policy: Policy): void {
    const { journal } = this.options;
    const extras = this.options.extras();
    this.warn([...settings.problems, ...extras.problems(), ...(policy.wantsSandbox ? [{ text: SANDBOX_NOTICE }] : [])]);
    const rules =
      this.listed.get(policy.rules) ??
      policy.rules.all.flatMap(({ verdict, text, scope, file, standIn }) =>
        standIn ? [] : { verdict, text, scope, file },
      );
    this.listed.set(policy.rules, rules);
    const { denials, autoPaused } = journal.state.permissions;
    journal.setStatus({
      modes: offeredModes(settings),
      refusedModes: refusedModes(settings),
      untrusted: [...settings.untrusted, ...extras.untrusted()],
      rules,
      directories: policy.directories,
      recentlyDenied: denials.map(({ denial }) => denial),
      autoPaused,
    });
  }
}
