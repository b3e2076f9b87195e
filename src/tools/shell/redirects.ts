import path from 'node:path';
import type { Redirect, Redirection } from 'unbash';
import { Call, emptyPart } from './call';
import type { CommandPart } from './facts';
import type { Findings } from './findings';
import type { Scope } from './scope';
import { expandWhole, expandWord } from './words';

// Through another descriptor, a file that was opened for reading could be reopened for writing as /dev/stdout.
const UNUSUAL_DESCRIPTOR = 'It redirects an unusual file descriptor.';

/** A part that so far holds only what its redirections read and write. */
export function redirectedPart(
  redirects: readonly Redirection[],
  scope: Scope,
  found: Findings,
  text = '',
): CommandPart {
  const part = emptyPart(text || redirects.map(describe).join(' '));
  for (const redirect of redirects) {
    const { descriptor, operator } = redirect;
    const usual = operator.startsWith('<') ? [0] : [1, 2];
    if (descriptor && !(descriptor.type === 'FileDescriptor' && usual.includes(descriptor.value))) {
      found.unclear(UNUSUAL_DESCRIPTOR);
    }
    if (redirect.type === 'Redirect') addFile(part, redirect, scope, found);
    else {
      const input = redirect.type === 'HereDoc' ? redirect.body : redirect.target;
      if (input?.parts && expandWhole(input, scope, found).kind === 'open') part.effect = 'unknown';
    }
  }
  return part;
}

function addFile(part: CommandPart, { operator, target }: Redirect, scope: Scope, found: Findings): void {
  const targets = target ? expandWord(target, scope, found) : [];
  const name = targets[0]?.value ?? '';
  if (operator === '<&' || (operator === '>&' && /^[\d-]+$/.test(name))) {
    if (operator === '<&' || !/^[12-]$/.test(name)) found.unclear(UNUSUAL_DESCRIPTOR);
    return;
  }
  const call = new Call(part, scope.directories, found);
  const files = call.locate(targets);
  if (operator.startsWith('<')) part.reads.push(...files);
  if (operator !== '<') part.redirects.push(...files);
  if (call.doubtful || targets.length !== 1) {
    found.unclear('It redirects to or from a device, the network, or a file that only running it would name.');
  } else if (operator === '>&' && /[^\w./-]/.test(name)) {
    found.unclear('Bash expands the name after `>&` twice.');
  } else if (files.some(({ named }) => path.basename(named).toLowerCase() === 'nul')) {
    found.unclear('In bash, `nul` is a file, and one that Windows cannot delete. To drop output, use /dev/null.');
  }
}

function describe(redirect: Redirection): string {
  const target = redirect.type === 'HereDoc' ? redirect.delimiter : redirect.target;
  return `${redirect.operator} ${target?.text ?? ''}`;
}

/** What here-documents and here-strings feed to a command. */
export function inputText(redirects: readonly Redirection[]): string {
  return redirects
    .filter((redirect) => redirect.type !== 'Redirect')
    .map((input) => (input.type === 'HereDoc' ? input.body.text : input.target?.value))
    .join('\n');
}
