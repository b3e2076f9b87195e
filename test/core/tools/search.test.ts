import fs from 'node:fs';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/scratch';
import { edit, glob, grep, move, read, remove, startTools, write } from '../../support/tools';

const sorted = (results) => results.map((result) => result.split('\n').sort().join(' '));
const names = ['a.ts', 'src/b.ts', 'src/c.tsx', 'src/deep/d.ts', 'src/e.js', 'app/(shop)/[...slug]/page.md'];
const project = {
  ...Object.fromEntries([...names, 'built.js', 'node_modules/x/x.js', '.env'].map((name) => [name, 'needle\n'])),
  '.gitignore': 'node_modules\nbuilt.js\n',
};

async function expectResults(run, cases) {
  expect(sorted(await run(...cases.map(([made]) => made)))).toEqual(cases.map(([, expected]) => expected));
}

test('Glob reads patterns as a model means them', async () => {
  const { run, root } = await startTools(project);
  await expectResults(run, [
    [glob('*.ts'), 'a.ts src/b.ts src/deep/d.ts'],
    [glob('./*.ts'), 'a.ts'],
    [glob('d.ts'), 'src/deep/d.ts'],
    [glob('src/*.ts'), 'src/b.ts'],
    [glob('src/**/*.{ts,tsx}'), 'src/b.ts src/c.tsx src/deep/d.ts'],
    [glob('{src/deep,app/**}/*.{ts,md}'), `${names[5]} src/deep/d.ts`],
    [glob('src/[bc].ts*'), 'src/b.ts src/c.tsx'],
    [glob('src/deep/'), 'src/deep/d.ts'],
    [glob(`${root}/src/*.js`), 'src/e.js'],
    [glob('../*.ts', { path: 'src/deep' }), 'src/b.ts'],
    [glob('*.ts', { path: 'src/deep' }), 'src/deep/d.ts'],
    [glob('app/(shop)/[...slug]/*'), names[5]],
    [glob('**/(shop)/**'), names[5]],
    [glob('**/*.js'), 'src/e.js'],
    [glob('x.js'), 'node_modules/x/x.js'],
    [glob('missing/**/*.ts'), 'No file matches.'],
    [glob('*', { path: 'missing' }), expect.stringMatching(/^Error: missing does not exist/)],
  ]);
});

test('Grep filters by glob and type, and keeps to .gitignore', async () => {
  const { run, root } = await startTools(project);
  const within = (pattern, more = {}) => grep('needle', { glob: pattern, ...more });
  await expectResults(run, [
    [within('**/*'), names.toSorted().join(' ')],
    [within('*.js'), 'src/e.js'],
    [within('src/**/*.{ts,tsx}'), 'src/b.ts src/c.tsx src/deep/d.ts'],
    [within('*.js,*.tsx'), 'src/c.tsx src/e.js'],
    [within('*.js *.tsx'), 'src/c.tsx src/e.js'],
    [within('!src'), `a.ts ${names[5]}`],
    [within('*.ts !**/deep/**'), 'a.ts src/b.ts'],
    [within('src/*.ts', { path: 'src' }), 'src/b.ts'],
    [within('deep/*', { path: 'src' }), 'src/deep/d.ts'],
    [within('./src/*.js'), 'src/e.js'],
    [within(`${root}/src/*.js`), 'src/e.js'],
    [within('src/*', { type: 'ts' }), 'src/b.ts src/c.tsx'],
    [grep('needle', { path: 'node_modules/x' }), 'node_modules/x/x.js'],
    [grep('needle', { path: 'src/../built.js' }), 'built.js'],
  ]);
});

test('every field of Grep, and its errors', async () => {
  const { run } = await startTools({ a: 'one\r\nTwo 2\r\n-three\r\n', bin: 'x\0Two' });
  const content = (pattern, more = {}) => grep(pattern, { output_mode: 'content', ...more });
  const cases = [
    [content('two', { '-i': true }), 'a:2:Two 2'],
    [content('2$', { '-n': false }), 'a:Two 2'],
    [content('T\\w+', { '-o': true }), 'a:2:Two'],
    [content('Two', { '-A': 1 }), 'a:2:Two 2\na:3--three'],
    [content('Two', { '-B': 1 }), 'a:1-one\na:2:Two 2'],
    [content('Two', { '-C': 1 }), 'a:1-one\na:2:Two 2\na:3--three'],
    [content('-three', { context: 1 }), 'a:2-Two 2\na:3:-three'],
    [content('one.*Two', { multiline: true }), 'a:1:one\na:2:Two 2'],
    [content('.', { head_limit: 1, offset: 1 }), 'a:2:Two 2\n[1 more. Go on with offset 2.]'],
    [content('.', { offset: 7 }), '[The results end at offset 3.]'],
    [content('Two', { path: 'bin' }), expect.stringContaining('binary file matches')],
    [grep('e', { output_mode: 'count' }), 'a:2'],
    [grep('absent'), 'No match.'],
    [grep('call('), expect.stringMatching(/^Error: .*unclosed group/s)],
    [grep('a\\nb'), expect.stringMatching(/^Error: .*multiline/s)],
    [grep('a', { type: 'nonsense' }), expect.stringMatching(/^Error: .*unrecognized file type/)],
    [grep('a', { path: 'missing' }), expect.stringMatching(/^Error: .*does not exist/)],
  ];
  expect(await run(...cases.map(([made]) => made))).toEqual(cases.map(([, expected]) => expected));
});

test('Read, Grep and Glob see staged edits, creations, moves and deletions', async () => {
  const { run, tree } = await startTools(project);
  await run(
    read('a.ts'),
    edit('a.ts', 'needle', 'thread'),
    write('new/f.py', 'needle'),
    move('src/b.ts', 'lib/b.ts'),
    remove('src/e.js'),
  );
  await expectResults(run, [
    [read('a.ts'), '1\tthread'],
    [read('lib/b.ts'), '1\tneedle'],
    [read('src/b.ts'), expect.stringContaining('does not exist')],
    [read('src/e.js'), expect.stringContaining('does not exist')],
    [grep('thread'), 'a.ts'],
    [grep('needle', { glob: '*.{ts,js}' }), 'lib/b.ts src/deep/d.ts'],
    [grep('needle', { type: 'py' }), 'new/f.py'],
    [grep('needle', { path: 'new' }), 'new/f.py'],
    [grep('needle', { path: 'lib/b.ts' }), 'lib/b.ts'],
    [glob('*.ts'), 'a.ts lib/b.ts src/deep/d.ts'],
    [glob('new/*'), 'new/f.py'],
    [glob('src/*'), 'src/c.tsx'],
  ]);
  expect(tree()).toEqual(project);
});

test('a search covers every root', async () => {
  const host = ({ root, base }) => {
    writeFiles(base, { 'second/src/z.ts': 'needle' });
    return { roots: [root, `${base}/second`] };
  };
  const { run, base } = await startTools({ 'src/a.ts': 'needle' }, { host });
  const searches = [glob('*.ts'), glob('src/*.ts'), grep('needle'), grep('needle', { glob: 'src/**' })];
  await expectResults(
    run,
    searches.map((made) => [made, `${base}/second/src/z.ts src/a.ts`]),
  );
});

test('a .gitignore above the repository hides nothing, and .git is not searched', async () => {
  const { run, base, commitAll } = await startTools({ 'a.txt': 'main' });
  commitAll();
  writeFiles(base, { '.gitignore': '*\n' });
  expect(await run(grep('main'), glob('**'))).toEqual(['a.txt', 'a.txt']);
});

test('long results are cut, with the newest file first and a way to the rest', async () => {
  const { run, at } = await startTools(Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`f${100 + n}`, 'x'])));
  fs.utimesSync(at('f250'), 4e9, 4e9);
  const [listed, first, rest] = await run(glob('*'), grep('x'), grep('x', { offset: 250 }));
  expect(listed).toMatch(/^f250\n(f\d+\n){99}\[200 more/);
  expect(first).toMatch(/^f100\n.*f349\n\[50 more. Go on with offset 250.]$/s);
  expect(rest).toMatch(/^f350\n.*f399$/s);
});
