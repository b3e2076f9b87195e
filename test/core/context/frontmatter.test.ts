import { expect, test } from 'vitest';
import { parseFrontmatter } from '../../../src/context/frontmatter';

const withHead = (head) => parseFrontmatter(`---\n${head}\n---\nBody`);

test.each([
  'paths:\n  - "src/**/*.{ts,tsx}"\n  - "*.md"',
  'paths:\n- src/**/*.{ts,tsx}\n- *.md # docs',
  'paths: src/**/*.{ts,tsx}, *.md',
  'paths: "src/**/*.{ts,tsx}, *.md"',
  'paths: "src/**/*.{ts,tsx}", "*.md"',
  'paths: [src/**/*.{ts,tsx}, *.md]',
  'paths: ["src/**/*.{ts,tsx}", \'*.md\']',
  'paths: “src/**/*.{ts,tsx}”, ‘*.md’',
  'paths: |\n  src/**/*.{ts,tsx}\n  *.md',
  'description: Use when: anything\npaths:\n\t- src/**/*.{ts,tsx}\n\t- "*.md"',
])('a list is read from %j', async (head) => {
  expect((await withHead(head)).list('paths')).toEqual(['src/**/*.{ts,tsx}', '*.md']);
});

test('a list is not split inside brackets, whatever parts it', async () => {
  const fields = await withHead('tools: Bash(git add, commit:*) Read, Grep');
  expect(fields.list('tools', /[,\s]/)).toEqual(['Bash(git add, commit:*)', 'Read', 'Grep']);
  expect(fields.list('absent')).toBeUndefined();
});

test.each(['Use when: a test fails. Example: <b>x</b>', '[file]', '[--all] [name]', '`code` first', '12'])(
  'the text %j comes back as written, and costs its neighbours nothing',
  async (text) => {
    const fields = await withHead(`hint: ${text}\nhooks:\n  Stop: [a]\nquiet: Yes`);
    expect(fields.text('hint')).toBe(text);
    expect(fields.values.hooks).toEqual({ Stop: ['a'] });
    expect([fields.flag('quiet'), fields.flag('absent')]).toEqual([true, undefined]);
  },
);

test('a byte order mark, CRLF and stray spaces change nothing', async () => {
  const fields = await parseFrontmatter('\ufeff\r\n--- \r\nname: a \r\nabout: >\r\n  b\r\n  c\r\n---\t\r\nBody\r\n');
  expect([fields.values, fields.body]).toEqual([{ name: 'a', about: 'b c\n' }, 'Body\n']);
});

test.each(['Body', '---\nSome prose\n---\nmore', '---\nname: never closed'])('%j is all body', async (text) => {
  expect(await parseFrontmatter(text)).toMatchObject({ body: text, values: {} });
});
