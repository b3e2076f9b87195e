import { holds, MANIFEST, testsPass, type Task } from '../task';

const FAULTY = `const SECONDS = { h: 3600, m: 60, s: 1 };

/** Turns "90s" or "1h30m" into seconds. */
export function parseDuration(text) {
  if (!/^(\\d+[hms])+$/.test(text)) throw new Error(\`Not a duration: \${text}\`);
  let total = 0;
  for (const [, count, unit] of text.matchAll(/(\\d+)([hms])/g)) total = count * SECONDS[unit];
  return total;
}
`;

export const bugFix: Task = {
  name: 'a bug fix with tests',
  prompt: 'A timer set to 1h30m rings after half an hour. Fix it, add a test that would have caught it, and run it.',
  files: {
    'package.json': MANIFEST,
    'src/duration.js': FAULTY,
    'src/timer.js': `import { parseDuration } from './duration.js';

export const ringsAt = (startMs, duration) => startMs + parseDuration(duration) * 1000;
`,
    'test/duration.test.js': `import assert from 'node:assert/strict';
import test from 'node:test';
import { parseDuration } from '../src/duration.js';

test('seconds', () => assert.equal(parseDuration('90s'), 90));
`,
  },
  check(project) {
    const fixed = holds(
      project,
      `import { ringsAt } from './src/timer.js';
      assert.deepEqual(['1h30m', '2h5m7s', '45s'].map((text) => ringsAt(0, text)), [5400000, 7507000, 45000]);
      assert.throws(() => ringsAt(0, 'soon'));`,
    );
    const passing = testsPass(project);
    project.write('src/duration.js', FAULTY);
    return { 'durations add up': fixed, 'the tests pass': passing, 'a test catches the old bug': !testsPass(project) };
  },
};
