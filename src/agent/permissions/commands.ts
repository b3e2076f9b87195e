import type { Rule } from '../../context/settings/rules';
import {
  isReadOnly,
  type CommandFacts,
  type CommandPart,
  type GitShowing,
  type TreeRead,
} from '../../tools/shell/facts';
import type { ResolvedPath } from '../../workspace/paths';
import { forbidden, restriction, weightiest, type Concern } from './concern';
import {
  asResolved,
  editConcern,
  editRestriction,
  guardOn,
  outsideConcern,
  PLAN_REFUSAL,
  protection,
  readConcern,
  ruleFor,
} from './files';
import { isCritical, isSecret } from './places';
import { acceptsEdits, type Policy, type Survey } from './policy';
import { powerShellConcerns } from './powershell';
import { matchesWords } from './wildcard';

/** A wildcard rule for one of these allows any code at all, which would leave auto mode's classifier nothing to judge. */
const RUNS_ANY_CODE =
  /^(\*|(python[\d.]*|node|deno|bun|tsx|ruby|perl|php|lua|(ba|z|da|fi)?sh|npx|bunx|uvx?|eval|exec|env|xargs|sudo|ssh|(npm|pnpm|yarn|bun|uv)( (run|exec|dlx))?)( -\w+)?[ :]?\*)/;

export function commandConcerns(command: CommandFacts, survey: Survey, policy: Policy): (Concern | undefined)[] {
  const concerns = command.isPowerShell
    ? powerShellConcerns(command.text, policy)
    : bashConcerns(command, survey, policy);
  if (policy.wantsSandbox && !isReadOnly(command))
    concerns.push({ weight: 'always', reason: 'Your settings ask for a sandbox, and this would run without one.' });
  return concerns;
}

function bashConcerns(command: CommandFacts, survey: Survey, policy: Policy): (Concern | undefined)[] {
  const { rules, mode } = policy;
  const { text, parts, unclear } = command;
  const spellings = [text.trim(), ...parts.flatMap((part) => part.spellings)];
  const concerns = [
    restriction((verdict) =>
      rules
        .for(verdict, 'Bash')
        .find(({ specifier }) => !specifier || spellings.some((spelling) => matchesWords(specifier, spelling))),
    ),
  ];
  const allowRules = rules.for('allow', 'Bash').filter((rule) => appliesIn(policy, rule));
  const allowedWhole = allowRules.some(({ specifier }) => !specifier || specifier === text.trim());
  for (const part of parts) concerns.push(...partConcerns(part, { allowRules, allowedWhole, survey }, policy));
  if (unclear) {
    const mayHideDenied = rules.for('deny', 'Bash').length + rules.for('ask', 'Bash').length > 0;
    const reason = `Redline cannot tell all that this command does. ${unclear}`;
    const namedExactly = allowRules.some(({ specifier }) => specifier === text.trim());
    if (mayHideDenied && !namedExactly) concerns.push({ weight: 'always', reason });
    else if (!allowedWhole) concerns.push({ weight: 'ordinary', reason, rule: exactRule(text.trim()) });
  }
  return mode === 'plan' ? concerns.map(withoutCommandRule) : concerns;
}

/** In plan mode no rule lets a command run that is not known to be read-only. */
function appliesIn({ mode }: Policy, { specifier }: Rule): boolean {
  return mode !== 'plan' && (mode !== 'auto' || !RUNS_ANY_CODE.test(specifier ?? '*'));
}

function withoutCommandRule(concern: Concern | undefined): Concern | undefined {
  return concern?.rule?.startsWith('Bash(') ? { ...concern, rule: undefined } : concern;
}

interface Surroundings {
  allowRules: Rule[];
  /** A rule allows all commands, or this whole line. */
  allowedWhole: boolean;
  survey: Survey;
}

function partConcerns(part: CommandPart, surroundings: Surroundings, policy: Policy): (Concern | undefined)[] {
  const { allowRules, allowedWhole, survey } = surroundings;
  const { effect, text } = part;
  const named = allowRules.some(({ specifier }) => specifier === text);
  const allowed =
    allowedWhole ||
    named ||
    (!part.needsExactRule && allowRules.some(({ specifier = '*' }) => matchesWords(specifier, text)));
  const ownRule = part.suggestedRule ? `Bash(${part.suggestedRule})` : undefined;

  // A wildcard vouches for a program, but not for every place that it could be pointed at.
  const reading = (concern: Concern | undefined): Concern | undefined =>
    concern?.weight === 'ordinary' && (allowedWhole || named) ? undefined : concern;
  const writing = (file: ResolvedPath, isRedirect: boolean): Concern | undefined => {
    const concern = editConcern(file, policy) ?? secretOverwrite(file, policy);
    if (concern && !concern.rule) return concern;
    if (allowedWhole || (named && !isRedirect)) return undefined;
    if (concern?.weight === 'guarded') return policy.mode === 'auto' ? { ...concern, weight: 'ordinary' } : concern;
    if (concern) return isRedirect ? concern : undefined;
    const hasRule = isRedirect ? policy.rules.onPath('allow', 'Edit', file) : allowed;
    if (hasRule || !survey.beyondUndo(file.real)) return undefined;
    const reason = `No checkpoint could bring ${policy.paths.label(file.real)} back.`;
    return { weight: 'ordinary', reason, rule: isRedirect ? ruleFor('Edit', file) : ownRule };
  };

  const concerns = [
    ...part.reads.map((file) => reading(readConcern(file, policy))),
    ...part.readsTrees.map((folder) => reading(readConcern(folder, policy))),
    ...part.lists.map((file) => reading(outsideConcern(file, policy))),
    ...part.readsTrees.map((folder) => treeConcern(part, folder, named, survey, policy)),
    ...part.showsFromGit.flatMap((showing) => gitConcerns(part, showing, named, survey, policy)).map(reading),
    ...part.writes.map((file) => writing(file, false)),
    ...part.redirects.map((file) => writing(file, true)),
    ...removalConcerns(part, survey, policy),
  ];
  if (effect === 'reads') return concerns;
  if (policy.mode === 'plan' && effect !== 'unknown') return [forbidden(PLAN_REFUSAL)];
  // Auto mode's classifier sees every removal, since it must stop the loss of files that were there before.
  const coveredByPaths =
    effect === 'files' &&
    acceptsEdits(policy) &&
    part.writes.length > 0 &&
    !(policy.mode === 'auto' && part.removes.length > 0);
  if (allowed || coveredByPaths) return concerns;
  const reason = policy.mode === 'plan' ? 'is not known to be read-only' : 'is not allowed by any rule';
  // `npm test` may well be allowed where `npm publish` is not.
  const name = part.suggestedRule.endsWith(' *') ? part.suggestedRule.slice(0, -2) : text.split(' ', 1)[0];
  const own: Concern = {
    weight: 'ordinary',
    reason: `${name || 'This command'} ${reason}.`,
    rule: ownRule,
  };
  return [own, ...concerns];
}

/** Such a file is usually git-ignored, so nothing could bring it back. */
function secretOverwrite(file: ResolvedPath, { paths }: Policy): Concern | undefined {
  return isSecret(file.real) ? { weight: 'guarded', reason: `${paths.label(file.real)} may hold secrets.` } : undefined;
}

/** A recursive reader shows whatever lies under its folder. */
function treeConcern(
  part: CommandPart,
  folder: TreeRead,
  named: boolean,
  survey: Survey,
  policy: Policy,
): Concern | undefined {
  const files = survey.beneath(folder);
  if (!files) return unlisted(folder, policy);
  const guard = weightiest(files.map((file) => guardOn(asResolved(file), policy)));
  if (!guard || (guard.weight === 'guarded' && (named || policy.mode === 'bypassPermissions'))) return undefined;
  const reason = `This command could show a guarded file. ${guard.reason}`;
  if (part.effect === 'reads' && folder.reach !== 'tracked')
    return forbidden(`${reason} Use Grep, which leaves such files out, or name a narrower folder.`);
  if (guard.weight === 'guarded') return { weight: 'guarded', reason, rule: exactRule(part.text) };
  // Git shows only the files that match, which a person can tell and a rule cannot.
  return { weight: folder.reach === 'tracked' ? 'always' : guard.weight, reason };
}

/** Git is judged by the files that it would print, wherever in its history they are. */
function gitConcerns(
  part: CommandPart,
  showing: GitShowing,
  named: boolean,
  survey: Survey,
  policy: Policy,
): (Concern | undefined)[] {
  const files = survey.shownBy(showing)?.map(asResolved);
  if (!files) return [unlisted(showing, policy)];
  const guard = weightiest(files.map((file) => guardOn(file, policy)));
  const advice = guard?.weight === 'forbidden' ? " Leave it out with a pathspec, as in `-- . ':!path'`." : '';
  const reason = `This command could show a guarded file. ${guard?.reason}${advice}`;
  const isSecretOnly = guard?.weight === 'guarded';
  return [
    restriction((verdict) => policy.rules.bare(verdict, 'Read')),
    files.some((file) => outsideConcern(file, policy)) ? outsideConcern(showing, policy) : undefined,
    guard && !(isSecretOnly && named)
      ? { weight: guard.weight, reason, rule: isSecretOnly ? exactRule(part.text) : undefined }
      : undefined,
  ];
}

function removalConcerns(part: CommandPart, survey: Survey, policy: Policy): (Concern | undefined)[] {
  const concerns = part.removes.map((target): Concern | undefined => {
    if (isCritical(target.real, policy) || isCritical(target.named, policy))
      return { weight: 'always', reason: `This would remove ${target.named} and all that it holds.` };
    const files = survey.beneath(target)?.map(asResolved);
    if (!files) return unlisted(target, policy);
    return weightiest(files.map((file) => editRestriction(file, policy) ?? settingsRemoval(file, policy)));
  });
  if (!part.removesUnknown) return concerns;
  return [{ weight: 'always', reason: 'What this would remove is only known once it runs.' }, ...concerns];
}

/** Removing or moving settings lifts their deny rules. Other protected files do no harm by going with their folder. */
function settingsRemoval(file: ResolvedPath, policy: Policy): Concern | undefined {
  return /\.claude[\\/]settings[^\\/]*$/.test(file.real) ? protection(file, policy) : undefined;
}

function unlisted(folder: ResolvedPath, { rules }: Policy): Concern {
  const hasRules = ['Read', 'Edit'].some((tool) => rules.for('deny', tool).length > 0);
  const reason = `Redline could not check every file that this reaches in ${folder.real}.`;
  return { weight: hasRules ? 'always' : 'guarded', reason };
}

/** A rule has no way to write a `*` that is not a wildcard. */
function exactRule(text: string): string | undefined {
  return text.includes('*') ? undefined : `Bash(${text})`;
}
