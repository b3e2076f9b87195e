import type { Rule } from '../../context/settings/rules';
import { isObject } from '../../protocol/values';
import type { ResolvedPath } from '../../workspace/paths';
import { commandConcerns } from './commands';
import { forbidden, restriction, weightiest, type Concern } from './concern';
import { asResolved, editConcern, guardOn, readConcern } from './files';
import type { Policy, Request } from './policy';
import { matchesDomain, matchesWildcard, matchesWords } from './wildcard';

/** Why a call's edits are staged instead of applied. `ownClick` keeps them out of Accept all. */
export interface Staging {
  reason: string;
  ownClick: boolean;
}

export type Decision =
  | { verdict: 'allow'; staging?: Staging }
  /** `classify` is for auto mode's classifier to settle. `rules` would allow such a call from now on. */
  | { verdict: 'ask' | 'classify'; reason: string; rules: string[]; staging?: Staging }
  /** `retriable` when the user's approval would be enough. */
  | { verdict: 'deny'; reason: string; retriable: boolean };

const MAX_OFFERED_RULES = 5;
/** The fields that `Tool(specifier)` is about, and `Tool(param:value)` therefore is not. */
const MAIN_FIELDS = ['command', 'file_path', 'notebook_path', 'path', 'url'];

/** The one permission decision. It looks at nothing but its arguments. */
export function decide(request: Request, policy: Policy): Decision {
  const { access, approved, hook } = request;
  const { mode } = policy;
  const hookAllows = hook?.verdict === 'allow' && mode !== 'plan';
  const stands = (concern: Concern | undefined): concern is Concern =>
    concern !== undefined &&
    !(hookAllows && concern.weight === 'ordinary') &&
    (mode !== 'bypassPermissions' || ['forbidden', 'always'].includes(concern.weight));
  const onEdits = editConcerns(request, policy).filter(stands);
  const onCall = callConcerns(request, policy).filter(stands);
  // For an edit, the review is how the user is asked.
  (access.edits ? onEdits : onCall).push(...[toolRestriction(request, policy), hookConcern(request)].filter(stands));

  const worst = weightiest([...onCall, ...onEdits]);
  if (worst?.weight === 'forbidden') return { verdict: 'deny', reason: worst.reason, retriable: false };
  if (worst && mode === 'dontAsk' && !approved)
    return { verdict: 'deny', reason: `${worst.reason} This mode denies whatever would ask.`, retriable: true };

  const onEdit = weightiest(onEdits);
  const staging = onEdit && { reason: onEdit.reason, ownClick: onEdit.weight !== 'ordinary' };
  const open = approved ? undefined : weightiest(onCall);
  if (!open) return { verdict: 'allow', staging };
  const verdict = mode === 'auto' && open.weight === 'ordinary' ? 'classify' : 'ask';
  return { verdict, reason: open.reason, rules: rulesThatSettle(onCall), staging };
}

/** One protected file among a call's edits does not keep the others out of Accept all. */
export function ownClickReasonOf(path: string, request: Request, policy: Policy, ofCall: string): string | undefined {
  const edits = request.access.edits?.filter(({ real }) => real === path) ?? [];
  const decision = decide({ ...request, access: { ...request.access, edits } }, policy);
  if (edits.length === 0 || decision.verdict === 'deny') return ofCall;
  return decision.staging?.ownClick ? decision.staging.reason : undefined;
}

/** Whether a call may show a file that it came across but did not name, as a search does. */
export function mayReveal(file: string, policy: Policy): boolean {
  return !guardOn(asResolved(file), policy);
}

/** Whether a file may go with a message, where there is no call to ask about. */
export function mayAttach(file: ResolvedPath, policy: Policy): boolean {
  return (readConcern(file, policy)?.weight ?? 'ordinary') === 'ordinary';
}

function hookConcern({ hook }: Request): Concern | undefined {
  if (hook?.verdict !== 'ask') return undefined;
  return { weight: 'always', reason: `A hook asks for approval${hook.reason ? `: ${hook.reason}` : '.'}` };
}

function editConcerns({ tool, access }: Request, policy: Policy): (Concern | undefined)[] {
  const concerns = (access.edits ?? []).map((file) => editConcern(file, policy));
  return policy.rules.bare('allow', tool) ? concerns.filter((concern) => concern?.weight !== 'ordinary') : concerns;
}

function callConcerns(request: Request, policy: Policy): (Concern | undefined)[] {
  const { tool, access, survey } = request;
  const { reads = [], edits, command, network, opaque } = access;
  if (policy.readsOnly && (edits || command || network || opaque))
    return [forbidden('The folder is open in Restricted Mode, where Redline only reads.')];
  const allowed = policy.rules.for('allow', tool).some((rule) => !rule.specifier || matchesSubject(rule, request));
  const concerns = reads
    .map((file) => readConcern(file, policy))
    .filter((concern) => !allowed || concern?.weight !== 'ordinary');
  if (command) concerns.push(...commandConcerns(command, survey, policy));
  if (access.grants && !allowed) concerns.push({ weight: 'ordinary', ...access.grants });
  if (network && !allowed) {
    const rule = network.host ? `${tool}(domain:${network.host})` : tool;
    concerns.push({ weight: 'ordinary', reason: `This reaches ${network.host ?? 'the network'}.`, rule });
  }
  if (access.needsConsent) concerns.push({ weight: 'always', reason: 'Its server asks you to approve each call.' });
  if (opaque && policy.mode === 'plan')
    concerns.push({ weight: 'ordinary', reason: 'This tool is not known to be read-only.' });
  else if (opaque && !allowed) concerns.push({ weight: 'ordinary', reason: 'No rule allows this tool.', rule: tool });
  return concerns;
}

/** Deny and ask rules that name the tool itself, rather than what it reads, changes or runs. */
function toolRestriction(request: Request, { rules }: Policy): Concern | undefined {
  const { tool, access } = request;
  const files = [...(access.reads ?? []), ...(access.edits ?? [])];
  const matches = (rule: Rule): boolean =>
    !rule.specifier || matchesSubject(rule, request) || matchesParameter(rule.specifier, request.input);
  return restriction(
    (verdict) =>
      rules.for(verdict, tool).find(matches) ?? files.map((file) => rules.onPath(verdict, tool, file)).find(Boolean),
  );
}

function matchesSubject({ specifier = '' }: Rule, { access: { network, ruleSubject } }: Request): boolean {
  if (network?.host && specifier.startsWith('domain:')) return matchesDomain(specifier.slice(7).trim(), network.host);
  return ruleSubject !== undefined && matchesWords(specifier, ruleSubject);
}

function matchesParameter(specifier: string, input: unknown): boolean {
  const [, name = '', pattern = ''] = /^([\w-]+)\s*:\s*(.*)$/s.exec(specifier) ?? [];
  const value = isObject(input) && !MAIN_FIELDS.includes(name) ? input[name] : undefined;
  const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return isScalar && matchesWildcard(pattern, String(value));
}

/** None, unless together they settle everything. */
function rulesThatSettle(concerns: Concern[]): string[] {
  const rules = [...new Set(concerns.map((concern) => concern.rule))];
  return rules.length <= MAX_OFFERED_RULES && rules.every((rule) => rule !== undefined) ? rules : [];
}
