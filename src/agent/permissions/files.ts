import path from 'node:path';
import { isInside, type ResolvedPath } from '../../workspace/paths';
import { forbidden, restriction, weightiest, type Concern } from './concern';
import { specifierFor } from './path-rules';
import { inWorkspace, isNote, isProtected, isSecret } from './places';
import { acceptsEdits, type Policy } from './policy';
import { matchesWildcard } from './wildcard';

const RESERVED_ON_WINDOWS = /[\\/](nul|con|prn|aux|com[1-9]|lpt[1-9]) *([.:\\/]|$)/i;

export const PLAN_REFUSAL = 'Plan mode changes nothing. Finish the plan, and present it with ExitPlanMode.';

/** What keeps a file's text from the model, by whatever way it would get there: a rule on its path, or its name. */
export function guardOn(file: ResolvedPath, policy: Policy): Concern | undefined {
  const { rules, paths } = policy;
  const ruled = restriction((verdict) => rules.onPath(verdict, 'Read', file));
  if (ruled || !(isSecret(file.real) || isSecret(file.named)) || isAllowedByName(file, policy)) return ruled;
  const reason = `${paths.label(file.named)} may hold secrets.`;
  return { weight: 'guarded', reason, rule: ruleFor('Read', file) };
}

/** `Read` or `Read(src/**)` was not written with secrets in mind; `Read(.env)` and `Read(*.pem)` were. */
function isAllowedByName(file: ResolvedPath, { rules }: Policy): boolean {
  const lastSegment = rules.onPath('allow', 'Read', file)?.specifier?.split('/').at(-1) ?? '';
  return /[^*.]/.test(lastSegment) && matchesWildcard(lastSegment, path.basename(file.real));
}

export function readConcern(file: ResolvedPath, policy: Policy): Concern | undefined {
  const wholeTool = restriction((verdict) => policy.rules.bare(verdict, 'Read'));
  return weightiest([wholeTool, guardOn(file, policy), outsideConcern(file, policy)]);
}

export function outsideConcern(file: ResolvedPath, policy: Policy): Concern | undefined {
  const { readableFolders, noteFolders, blocksOutside } = policy;
  const isRedlines = (): boolean => [...readableFolders, ...noteFolders].some((folder) => isInside(folder, file.real));
  if (inWorkspace(file.real, policy) || isRedlines()) return undefined;
  const reason = `${file.real} is outside the workspace.`;
  if (blocksOutside.reads) return forbidden(`${reason} The settings forbid reading there.`);
  if (isAllowed('Read', file, policy) || isAllowed('Edit', file, policy)) return undefined;
  return { weight: 'ordinary', reason, rule: ruleFor('Read', file) };
}

/** A rule that stops changes to the file. What may not be read may not be changed either. */
export function editRestriction(file: ResolvedPath, { rules }: Policy): Concern | undefined {
  return restriction((verdict) => {
    const tools = verdict === 'deny' ? ['Edit', 'Read'] : ['Edit'];
    return tools.map((tool) => rules.bare(verdict, tool) ?? rules.onPath(verdict, tool, file)).find(Boolean);
  });
}

export function protection(file: ResolvedPath, policy: Policy): Concern | undefined {
  if (!isProtected(file.real, policy) && !isProtected(file.named, policy)) return undefined;
  return { weight: 'guarded', reason: `${policy.paths.label(file.named)} can change what runs on your machine.` };
}

/** `ordinary` here is a plain edit in the workspace, in a mode that does not accept edits. */
export function editConcern(file: ResolvedPath, policy: Policy): Concern | undefined {
  const { mode, blocksOutside } = policy;
  if (process.platform === 'win32' && RESERVED_ON_WINDOWS.test(file.named))
    return forbidden(
      'Windows reserves this name, and such a file is hard to delete. To discard output, use /dev/null.',
    );
  const ruled = editRestriction(file, policy);
  if (isNote(file.real, policy)) return ruled;
  if (mode === 'plan') return forbidden(PLAN_REFUSAL);
  const outside = !inWorkspace(file.real, policy) && `${file.real} is outside the workspace.`;
  if (outside && blocksOutside.writes) return forbidden(`${outside} The settings forbid writing there.`);
  const held = ruled ?? protection(file, policy);
  if (held || policy.rules.onPath('allow', 'Edit', file)) return held;
  const rule = ruleFor('Edit', file);
  if (outside) return { weight: 'guarded', reason: outside, rule };
  if (policy.worktree && isInside(policy.worktree, file.real)) return undefined;
  if (acceptsEdits(policy) || policy.rules.bare('allow', 'Edit')) return undefined;
  return { weight: 'ordinary', reason: `Changing ${policy.paths.label(file.real)} needs your approval.`, rule };
}

function isAllowed(tool: 'Read' | 'Edit', file: ResolvedPath, { rules }: Policy): boolean {
  return Boolean((tool === 'Read' && rules.bare('allow', tool)) || rules.onPath('allow', tool, file));
}

/** One rule cannot name both a link and its target. */
export function ruleFor(tool: 'Read' | 'Edit', { named, real }: ResolvedPath): string | undefined {
  return named === real ? `${tool}(${specifierFor(real)})` : undefined;
}

export function asResolved(file: string): ResolvedPath {
  return { named: file, real: file };
}
