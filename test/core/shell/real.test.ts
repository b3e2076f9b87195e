// The analysis against bash itself: every command here really runs, in a scratch folder.
import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { CHANGE_FILES, CHANGE_MORE, EVERYDAY, INTERPRETED, RUN_MARKER, SHOW_SECRETS } from './commands';
import { isReadOnly, makeProject, SECRETS } from './project';

const project = makeProject();
afterAll(project.remove);

/** Some of the commands use what only GNU's programs and a recent bash have. */
const onLinux = process.platform === 'linux';
const happens = (happened) => expect(happened || !onLinux, 'the command does what its list says').toBe(true);

describe('an everyday command only reads', () => {
  test.each(EVERYDAY)('%j', async (command) => {
    const result = await project.run(command);
    expect(result.facts).toSatisfy(isReadOnly);
    expect(result.changed).toEqual([]);
    expect(project.surprises(result)).toEqual([]);
    happens(result.status === 0);
  });
});

describe('a program that runs is spelled out, or the command is unclear', () => {
  test.each(RUN_MARKER)('%j', async (command) => {
    const result = await project.run(command);
    happens(result.markerRan);
    expect(result.facts).not.toSatisfy(isReadOnly);
    expect(project.surprises(result)).toEqual([]);
  });
});

describe('a program that runs others by its own means is unknown', () => {
  test.each(INTERPRETED)('%j', async (command) => {
    const { facts, markerRan } = await project.run(command);
    happens(markerRan);
    expect(facts.parts.map(({ effect }) => effect)).toEqual(['unknown']);
  });
});

describe('a file command changes only what it names', () => {
  test.each(CHANGE_FILES)('%j', async (command) => {
    const result = await project.run(command);
    happens(result.changed.length > 0);
    happens(!result.facts.unclear && result.facts.parts.every(({ effect }) => /^(reads|files)$/.test(effect)));
    expect(project.surprises(result)).toEqual([]);
  });
});

describe('a disguised change is not taken for a harmless one', () => {
  test.each(CHANGE_MORE)('%j', async (command) => {
    const { facts, changed } = await project.run(command);
    happens(changed.length > 0);
    expect(facts).toSatisfy(
      ({ unclear, parts }) => !!unclear || parts.some(({ effect }) => /^(writes|unknown)$/.test(effect)),
    );
  });
});

describe('a secret is shown only by a command that names it or is not read-only', () => {
  test.each(SHOW_SECRETS)('%j', async (command) => {
    const result = await project.run(command);
    happens(Object.values(SECRETS).some((secret) => result.output.includes(secret)));
    expect(project.surprises(result)).toEqual([]);
  });
});

test("npm ls changes nothing but npm's own cache, unless the project has settings for npm", async () => {
  const plain = await project.run('npm ls --depth=0');
  expect([plain.status, isReadOnly(plain.facts)]).toEqual([0, true]);
  expect(plain.changed.filter((file) => !file.startsWith(`${project.home}/.npm`))).toEqual([]);
  project.write('.npmrc', 'logs-dir=logs\n');
  const steered = await project.run('cd src && npm ls');
  expect(steered.changed.some((file) => file.startsWith(project.root) && file.endsWith('.log'))).toBe(true);
  expect(steered.facts).not.toSatisfy(isReadOnly);
});

test('a listing that is not harmless itself is never run in advance', async () => {
  for (const listing of ['find . -exec marker {} +', 'find src -delete', 'git diff --output=made', 'ls > made']) {
    expect((await project.run(`false && ${listing} | xargs wc; false && wc $(${listing})`)).changed).toEqual([]);
  }
});

test('commands composed at random do no more than their facts admit', { timeout: 240_000 }, async () => {
  const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
  // No piece leaves the project for its parent, so however they are joined, they stay in the scratch folder.
  const piece = fc.constantFrom(
    ...['true', 'false', 'marker', "m'ark'er now", 'ls', 'cat a.txt', 'cat .e*', 'cat $f', 'cat "$f"', 'echo $f'],
    ...['f=.env', 'f=a.txt', 'f=new', 'cd src', 'cd deep', 'cd missing', 'cd ~/../project', 'cd ~', 'cat notes.txt'],
    ...[
      'touch new',
      'touch "./$f"',
      'rm -f *.txt',
      'mkdir missing',
      'mv a.txt missing',
      'echo a > out',
      'grep -r TOKEN .',
    ],
  );
  const { command } = fc.letrec((tie) => {
    const inner = tie('command');
    const two = (join) => fc.tuple(inner, inner).map(([one, other]) => join(one, other));
    return {
      command: fc.oneof(
        { maxDepth: 3, depthSize: 'medium' },
        piece,
        ...[';', '&&', '||', '|', '\n'].map((operator) => two((one, other) => `${one} ${operator} ${other}`)),
        two((one, other) => `if ${one}; then ${other}; fi`),
        two((one, other) => `case a in b) ${one} ;; *) ${other} ;; esac`),
        fc
          .tuple(
            inner,
            fc.constantFrom(
              (text) => `( ${text} )`,
              (text) => `{ ${text}; }`,
              (text) => `{ ! { ${text}; }; }`,
              (text) => `echo "$( ${text} )"`,
              (text) => `cat <( ${text} )`,
              (text) => `for f in a.txt b.txt; do ${text}; done`,
              (text) => `eval ${quoted(text)}`,
              (text) => `nice bash -c ${quoted(text)}`,
            ),
          )
          .map(([text, wrap]) => wrap(text)),
      ),
    };
  });
  let judged = 0;
  await fc.assert(
    fc.property(command, async (text) => {
      const result = await project.run(text);
      if (!result.facts.unclear && result.facts.parts.every(({ effect }) => effect !== 'unknown')) judged++;
      expect(project.surprises(result)).toEqual([]);
    }),
    { seed: 4, numRuns: 150 },
  );
  // Calling everything unclear would pass too, and prove nothing.
  expect(judged).toBeGreaterThan(30);
});
