import * as fc from 'fast-check';
import { afterAll, describe, expect, test } from 'vitest';
import { isReadOnly, makeProject } from './project';

const project = makeProject();
afterAll(project.remove);
const { analyse } = project;

const label = ({ real }) => project.paths.label(real).replace(project.home, '~');
const gathered = async (command, key) => (await analyse(command)).parts.flatMap((part) => part[key]);
const lastPart = async (command) => (await analyse(command)).parts.at(-1);

test.each([
  ['timeout 5 nice -n 2 npm test 2>&1 > log', 'npm test'],
  ['CI=1 NODE_ENV=test npm  test', 'npm test'],
  ['env NO_COLOR=1 npm test', 'npm test'],
  ['git commit -m "a  b"', 'git commit -m "a  b"'],
  ['ls | xargs wc -l', 'wc -l'],
  ['rm *.txt', 'rm *.txt'],
  ['PATH=. npm test', 'PATH=. npm test'],
  ['NODE_OPTIONS=--require=./x npm test', 'NODE_OPTIONS=--require=./x npm test'],
  ['CI=$API_TOKEN npm test', 'CI=$API_TOKEN npm test'],
  ['env LD_PRELOAD=x npm test', 'env LD_PRELOAD=x npm test'],
  ['sudo npm test', 'sudo npm test'],
  ['./timeout 5 npm test', './timeout 5 npm test'],
])('allow rules see %j as %j', async (command, text) => {
  expect((await lastPart(command)).text).toBe(text);
});

test.each([
  'git -C src --no-pager -c a.b=c push origin',
  'sudo -u me env A=1 /usr/bin/git push origin',
  'watch -n 1 "git push origin"',
  'setsid flock lock git push origin',
  'su -c "git push origin"',
  'GIT push origin',
  'x=push; git "$x" origin',
  'git {push,origin}',
  'f() { git push origin; }',
  'git push origin\nif',
  `echo ${'a'.repeat(10_000)}; git push origin`,
])('deny rules see `git push origin` in command %#', async (command) => {
  expect(await gathered(command, 'spellings')).toContain('git push origin');
});

test.each([
  ...['./ls', 'src/cat a.txt', 'PATH=. ls', 'LD_PRELOAD=x ls', 'GIT_DIR=x git log', 'PATH=.; ls', 'https_proxy=x; ls'],
  ...['tail -f a.txt', 'date -s now', 'date 01010000', 'hostname other', 'tree -o new', 'xxd -ps a.txt new'],
  ...['jq -n env', `jq -n '$ENV.API_TOKEN'`, 'cat /proc/self/environ', 'cat /proc/*/environ', 'grep -r a /'],
  ...['cat < /dev/tcp/localhost/9', 'cat /dev/zero', 'ls //host/share', 'cat ~root/x', 'cd -; ls', 'cat $1'],
  ...['git -c core.pager=x log', 'git config --list', 'git log --format=%GK', 'git fetch', 'git $(echo log)'],
  ...['[[ $API_TOKEN == a* ]]', 'case $API_TOKEN in a*) ;; esac', 'echo a 1<a.txt >/dev/stdout', 'ls\r', 'echo "a'],
  ...['ps e', 'ps auxe', 'ps -E', 'ps -ex', 'ps -axe', 'ps -ef -o args', 'ps -o environ', 'ps -x -u eve', "ps 'aux e'"],
  ...['npm ls -g', 'npm ls --logs-dir=src', 'npm ls --prefix ..', 'npm ls --registry=x', 'yarn list'],
  // What these list could be something else by the time that they run.
  ...['sleep 9; ls | xargs cat', 'while true; do ls | xargs cat; done', 'find . -mmin +1 | xargs cat'],
  ...['ls src | sort -R | head -1 | xargs cat', 'export LC_ALL=C; ls | xargs cat', 'cat $(git log -1 --format=%ar)'],
  ...['cat $(git rev-parse HEAD@{now})', 'ls a.txt |& xargs cat', 'ls a.txt 2>&1 | xargs cat', 'ls a.txt | xargs sed'],
  ...['ls odd | xargs wc', 'ls .. | xargs wc', 'ls | grep -e x .env | xargs wc', 'ls a.txt | xargs grep -r'],
  ...['constructor', '__proto__', 'yarn --version'],
])('%j is not read-only', async (command) => {
  expect(await analyse(command)).not.toSatisfy(isReadOnly);
});

test.each(['jq -r .scripts.test package.json', 'jq .env package.json', 'tree -L 2 src', 'set -euo pipefail', '# note'])(
  '%j is read-only',
  async (command) => expect(await analyse(command)).toSatisfy(isReadOnly),
);

test.each([
  ['git commit -m "$(cat <<\'END\'\nA (b)\nEND\n)"', 'writes'],
  ['npm install', 'writes'],
  ['sudo rm a.txt', 'writes'],
  ['rm "$x"', 'writes'],
  ['mv a.txt /dev/null', 'writes'],
  ['npm test', 'unknown'],
])('the effect of %j is %s', async (command, effect) => {
  const { parts, unclear } = await analyse(command);
  expect([parts.at(-1).effect, unclear]).toEqual([effect, undefined]);
});

test.each(['npm $(echo publish)', 'git -C src "$x"', 'echo a > nul'])('%j is unclear', async (command) => {
  expect((await analyse(command)).unclear).toBeDefined();
});

describe('paths', () => {
  test.each([
    ['cat .e* src/*/*.ts', 'reads', ['.env', 'src/deep/util.ts']],
    ["cat '.e*'", 'reads', ['.e*']],
    ['grep .env a.txt', 'reads', ['a.txt']],
    ['grep -f .env a.txt', 'reads', ['.env', 'a.txt']],
    ['cat .env $x', 'reads', ['.env']],
    ['sudo cat .env', 'reads', ['.env']],
    ['cp .env copy', 'reads', ['.env']],
    ['cd src; cat ../a.txt', 'reads', ['a.txt']],
    ['cd missing; cat a.txt', 'reads', ['missing/a.txt', 'a.txt']],
    ['cd src && git show HEAD:.env', 'reads', ['.env']],
    ['cd src && git show :0:./main.ts', 'reads', ['src/main.ts']],
    ['git log -p -- .env', 'reads', ['.env']],
    ['cd src && git status', 'lists', ['.']],
    ['git diff --stat', 'lists', ['.']],
    ['git diff main -- src', 'lists', ['src']],
    ['git -C ~ log', 'lists', ['~']],
    ['ls away', 'lists', ['~/inner']],
    ['echo ~/*', 'lists', ['~']],
    ['for f in ~/*; do :; done', 'lists', ['~']],
    ['echo a 2>/dev/null >&2 | tee one >> two', 'redirects', ['two', 'one']],
    ['mv a.txt src', 'writes', ['src/a.txt', 'a.txt']],
    ['mv a.txt src', 'removes', ['a.txt']],
    ['sudo sh -c "rm -rf $HOME"', 'removes', ['~']],
    ['cd src && rm -rf "$PWD"/..', 'removes', ['.']],
    ['find . -delete', 'removes', ['.']],
    ["find . -name '*.pyc' -delete", 'removes', []],
  ])('%j %s %j', async (command, key, expected) => {
    expect((await gathered(command, key)).map(label)).toEqual(expected);
  });

  test.each([
    ['git grep a', [['.', 'tracked', undefined]]],
    ['git grep a main -- src', [['src', 'tracked', undefined]]],
    ['git grep a src --', [['.', 'tracked', undefined]]],
    ['rg a', [['.', 'visible', undefined]]],
    ['rg --hidden a src', [['src', 'unignored', undefined]]],
    ["rg a -g '*.{js,ts}'", [['.', undefined, ['.js', '.ts']]]],
    ['grep -r a', [['.', undefined, undefined]]],
    ['ls | rg a', []],
  ])('%j reads the trees %j', async (command, expected) => {
    const trees = await gathered(command, 'readsTrees');
    expect(trees.map((tree) => [label(tree), tree.reach, tree.endings])).toEqual(expected);
  });

  test.each(['git log -5 -- src', 'git show HEAD~1', 'git rev-parse HEAD', 'git branch -a'])(
    '%j names no working file',
    async (command) => expect(await lastPart(command)).toMatchObject({ reads: [], readsTrees: [], lists: [] }),
  );

  test.each(['rm -rf "$DIR"/*', 'rm -rf "$(pwd)"', 'cd $x && rm -rf .', 'ls | xargs rm', 'find . -exec rm {} +'])(
    '%j removes something unknown',
    async (command) => expect((await lastPart(command)).removesUnknown).toBe(true),
  );

  test("git does not only read in a bare repository among the project's files", async () => {
    project.git('init', '--quiet', '--bare', 'odd/bare');
    expect(await analyse('cd odd/bare && git log')).not.toSatisfy(isReadOnly);
    expect((await lastPart('cp -r odd/bare copy && git -C copy log')).effect).toBe('unknown');
    expect((await lastPart('touch new && git log')).effect).toBe('reads');
  });
});

test.each([
  ['npm test -- a', 'npm test *', false],
  ['npm run build', 'npm run build *', false],
  ['git commit -m a', 'git commit *', false],
  ['pytest -q', 'pytest *', false],
  ['python -m pytest -q', 'python -m pytest *', false],
  ['python x.py', 'python x.py', false],
  ['rm -rf src', 'rm -rf src', false],
  ['A=1 make all', 'A=1 make all', false],
  ['find . -exec wc {} +', 'find . -exec wc {} +', true],
  ['watch ls', 'watch ls', true],
  ['bash x.sh', 'bash x.sh', true],
])('for %j the rule to offer is %j', async (command, suggestedRule, needsExactRule) => {
  expect(await lastPart(command)).toMatchObject({ suggestedRule, needsExactRule });
});

test.each([
  ['substitutions', `echo ${'$('.repeat(3000)}ls${')'.repeat(3000)}`],
  ['wrappers', `${'sudo '.repeat(20_000)}ls`],
  ['evals', `${'eval '.repeat(1000)}ls`],
  ['braces', `cat ${'{a,b}'.repeat(1000)}`],
  ['ranges', `cat ${'{1..200} '.repeat(1000)}`],
  ['loops', `${'for i in {1..99}; do '.repeat(20)}ls${'; done'.repeat(20)}`],
  ['doublings', `x=ab; ${'x=$x$x; '.repeat(100)}$x`],
  ['brackets', `cat ${'['.repeat(50_000)}${'{,'.repeat(20_000)}`],
])('a command of very many %s is unclear', async (_name, command) => {
  expect((await analyse(command)).unclear).toBeDefined();
});

test('any text has facts', async () => {
  const token = fc.constantFrom(
    ...'cat git sed find cd rm -e a .. / * ? [ ] { } , ( ) $ ` \' " \\ < > & | ; = ~ # !'.split(' '),
    ' ',
    '\n',
  );
  await fc.assert(
    fc.property(fc.array(token, { maxLength: 20, size: 'max' }), async (tokens) => {
      expect((await analyse(tokens.join(''))).parts).not.toEqual([]);
    }),
    { seed: 4, numRuns: 2000 },
  );
});
