import type { Program } from '../call';
import { literal, type Arg } from '../words';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const PLAIN = words(`( ) ! , -not -a -and -o -or -print -print0 -ls -prune -quit -depth -xdev -mount -empty -true -false
  -readable -writable -executable -daystart -nouser -nogroup`);
const NARROWING =
  words(`-name -iname -path -ipath -wholename -regex -iregex -lname -size -mtime -mmin -atime -amin -ctime
  -cmin -newermt -perm -user -group -links -inum`);
const WITH_VALUE = words('-type -xtype -maxdepth -mindepth -regextype -printf');
const WITH_PATH = words('-newer -anewer -cnewer -samefile');
const RUNNING = words('-exec -execdir -ok -okdir');
const WRITING = words('-fprint -fprint0 -fprintf -fls');

export const find: Program = (call, args) => {
  const firstTest = args.findIndex(({ value }) => /^[-(!]/.test(value));
  const rest = firstTest < 0 ? [] : args.slice(firstTest);
  const given = args.slice(0, args.length - rest.length);
  const starts = given.length > 0 ? given : [literal('.')];
  const take = (): Arg[] => rest.splice(0, 1);
  let narrowed = false;
  let changes = false;
  call.list(starts);
  if (args.some(({ kind, unsteady, value }) => kind !== 'literal' || (unsteady && value.startsWith('-')))) {
    call.doubt();
    call.part.needsExactRule = true;
  }
  for (let arg = rest.shift(); arg; arg = rest.shift()) {
    const { value } = arg;
    narrowed ||= NARROWING.has(value) || value === '-empty';
    if (NARROWING.has(value) || WITH_VALUE.has(value)) take();
    else if (WITH_PATH.has(value)) call.list(take());
    else if (RUNNING.has(value)) {
      const end = rest.findIndex(
        (each, at) => each.value === ';' || (each.value === '+' && rest[at - 1]?.value === '{}'),
      );
      const command = rest.splice(0, end < 0 ? rest.length : end);
      take();
      call.commands.push({
        args: command.map((each) => (each.value.includes('{}') ? { ...each, kind: 'open' } : each)),
        elsewhere: value.endsWith('dir'),
      });
      call.part.needsExactRule = true;
    } else if (value === '-delete' || WRITING.has(value)) {
      if (value !== '-delete') call.write(take());
      else if (narrowed) call.write(starts);
      else call.remove(starts);
      changes = call.part.needsExactRule = true;
    } else if (!PLAIN.has(value)) call.doubt();
  }
  return changes ? 'writes' : 'reads';
};
