import path from 'node:path';
import type { Redirection } from 'unbash';
import type { Call } from './call';
import { expandWhole, expandWord, type Surroundings } from './words';

/** Records what a redirection reads and writes. Substitutions inside it are the walk's business. */
export function addRedirect(call: Call, redirect: Redirection, around: Surroundings): void {
  const { descriptor, operator } = redirect;
  const isInput = operator.startsWith('<');
  // Through any other descriptor, a file opened for reading could be reopened for writing as /dev/stdout.
  if (descriptor && !(descriptor.type === 'FileDescriptor' && (isInput ? [0] : [1, 2]).includes(descriptor.value))) {
    around.onUnclear('It redirects an unusual file descriptor.');
  }
  if (redirect.type !== 'Redirect') {
    const input = redirect.type === 'HereDoc' ? redirect.body : redirect.target;
    if (input?.parts && expandWhole(input, around).kind === 'open') call.doubt();
    return;
  }
  const targets = redirect.target ? expandWord(redirect.target, around) : [];
  const [target] = targets;
  if (operator.endsWith('&') && (isInput || /^[\d-]+$/.test(target?.value ?? ''))) {
    if (isInput || !/^[12-]$/.test(target?.value ?? '')) around.onUnclear('It redirects an unusual file descriptor.');
    return;
  }
  const wasDoubtful = call.doubtful;
  call.doubtful = false;
  const found = call.locate(targets);
  if (isInput) call.part.reads.push(...found);
  if (operator !== '<') call.part.redirects.push(...found);
  if (call.doubtful || targets.length !== 1) {
    around.onUnclear('It redirects to or from a device, the network, or a file that only running it would name.');
  } else if (operator === '>&' && /[$`*?[~'"\\]/.test(target?.value ?? '')) {
    around.onUnclear('Bash expands the name after `>&` twice.');
  } else if (found.some(({ named }) => path.basename(named).toLowerCase() === 'nul')) {
    around.onUnclear('In bash, `nul` is a file, and one that Windows cannot delete. To drop output, use /dev/null.');
  }
  call.doubtful ||= wasDoubtful;
}
