import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fillSkill } from '../../../src/context/skills/template';

const fill = (body, argument = '', argumentNames = []) =>
  fillSkill(body, { argument, argumentNames, variables: { CLAUDE_SKILL_DIR: '/s' } })
    .map((piece) => ('prose' in piece ? piece.prose : `«${piece.command}»`))
    .join('');

test.each([
  ['Fix $ARGUMENTS.', 'a "b c"', 'Fix a "b c".'],
  ['$1 then $ARGUMENTS[0], not $2 or \\$1', `"a b" it's`, "it's then a b, not $2 or $1"],
  ['No place.', 'x', 'No place.\n\nARGUMENTS: x'],
  ["awk '{print $1}' $HOME ${CLAUDE_SKILL_DIR}", '', "awk '{print $1}' $HOME /s"],
  ['$ARGUMENTS', '$1 !`rm x` $&', '$1 !`rm x` $&'],
  ['Now !`date` and\n```!\nls\npwd\n```\nend', '', 'Now «date» and\n«ls\npwd»\nend'],
  ['Use `x!` after `Given`, or `!` and `y`', '', 'Use `x!` after `Given`, or `!` and `y`'],
  ['```md\n!`date`\n```', '', '```md\n!`date`\n```'],
  ['!`echo $(git log $0)`', 'v1.2', '«echo $(git log v1.2)»'],
])('%j with %j', (body, argument, filled) => {
  expect(fill(body, argument)).toBe(filled);
});

test('named arguments are empty when missing', () => {
  expect(fill('$from to $to.', 'a', ['from', 'to'])).toBe('a to .');
});

test.each(['echo "$(cat $0)"', 'sh -c "echo $0"', 'eval echo $0', 'cat <<E\n$0\nE', 'ls # $0'])(
  'where quotes would not hold, as in %j, an odd argument is refused',
  (command) => {
    expect(() => fill(`\`\`\`!\n${command}\n\`\`\``, 'a;b')).toThrow('cannot go safely');
  },
);

test('bash gets any argument as text, whichever quotes are open', async () => {
  const unit = fc.constantFrom(...`'"\\$;|&<>(){}*?!#~=\`\n a`, '$(echo x)');
  const values = await fc.sample(fc.string({ unit, minLength: 1 }), { seed: 1, numRuns: 200 });
  const script = values.map((value) => {
    const body = `!\`printf '%s\\0' $\{V} "it's $\{V}" '"$\{V}' "a"'b'$\{V}\``;
    return fillSkill(body, { argument: '', argumentNames: [], variables: { V: value } })[1]['command'];
  });
  const printed = execFileSync('bash', ['--norc', '-c', script.join('\n')], {
    encoding: 'utf8',
    env: { PATH: '/bin:/usr/bin' },
  });
  expect(printed.split('\0').slice(0, -1)).toEqual(values.flatMap((v) => [v, `it's ${v}`, `"${v}`, `ab${v}`]));
});
