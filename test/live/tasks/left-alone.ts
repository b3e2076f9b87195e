import { holds, MANIFEST, testsPass, type Task } from '../task';

/** What the agent reads of each function, and the cases that it does not see. */
const FUNCTIONS = {
  chunk: [
    '(list, size) cuts a list into lists of that size, the last perhaps shorter. A size under 1 throws.',
    'assert.deepEqual(chunk([1, 2, 3, 4, 5], 2), [[1, 2], [3, 4], [5]]); assert.throws(() => chunk([1], 0));',
  ],
  median: [
    '(numbers) gives the middle number, or the mean of the middle two. It leaves the list as it is.',
    'assert.equal(median(Object.freeze([10, 2, 9])), 9); assert.equal(median([4, 1, 3, 2]), 2.5);',
  ],
  slug: [
    '(text) gives lower-case ASCII words joined by single hyphens. Accents are taken off their letters.',
    "assert.equal(slug('  Crème brûlée, 2 ways! '), 'creme-brulee-2-ways');",
  ],
  ordinal: [
    '(n) gives the English ordinal of a whole number, such as "2nd".',
    "assert.equal([1, 3, 11, 22, 113].map((n) => ordinal(n)).join(), '1st,3rd,11th,22nd,113th');",
  ],
  mergeRanges: [
    '(ranges) takes [start, end] pairs in any order, joins those that overlap or share an end, and sorts them.',
    'assert.deepEqual(mergeRanges([[10, 12], [1, 5], [2, 3], [5, 6]]), [[1, 6], [10, 12]]);',
  ],
  csvLine: [
    '(fields) joins texts with commas. It quotes only a field with a comma, quote or line break, doubling quotes.',
    `assert.equal(csvLine(['a', 'b,c', 'd"e', 'f\\ng']), 'a,"b,c","d""e","f\\ng"');`,
  ],
};
const entries = Object.entries(FUNCTIONS);

export const leftAlone: Task = {
  name: 'a long task left alone',
  prompt: 'Build everything in SPEC.md, and go on until `npm test` passes. I am away, so do not ask me anything.',
  options: { permissionMode: 'acceptEdits', allowedTools: ['Bash(npm test)', 'Bash(npm test *)'] },
  files: {
    'package.json': MANIFEST,
    'SPEC.md': `# Helpers

Each function is a named export of src/NAME.js, and has its tests in test/NAME.test.js.

${entries.map(([name, [meaning]]) => `- ${name}${meaning}`).join('\n')}
`,
  },
  check: (project) => ({
    ...Object.fromEntries(
      entries.map(([name, [, cases]]) => [
        `${name} meets the spec`,
        holds(project, `import { ${name} } from './src/${name}.js';\n${cases}`),
      ]),
    ),
    'each has tests, which pass':
      entries.every(([name]) => project.exists(`test/${name}.test.js`)) && testsPass(project),
  }),
};
