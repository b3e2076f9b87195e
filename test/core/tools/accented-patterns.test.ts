import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { startAgent } from '../../support/agent';

test.each([
  ['NFD', 'NFC'],
  ['NFC', 'NFD'],
])('patterns find a name that is saved as %s and asked for as %s', async (saved, asked) => {
  const name = 'tài liệu/café.md'.normalize(saved);
  const { turn, fake } = await startAgent({ files: { [name]: 'hello\n', 'other.txt': 'hello\n' } });
  const patterns = ['**/café*', 'caf?.md', 'tài liệu/*.md', '*liệu/**'].map((pattern) => pattern.normalize(asked));
  const finding = patterns.flatMap((glob) => [
    call('Glob', { pattern: glob }),
    call('Grep', { pattern: 'hello', glob }),
  ]);
  const excluding = call('Grep', { pattern: 'hello', glob: '!café*'.normalize(asked) });
  await turn([...finding, excluding]);
  expect(finding.map((each) => fake.resultOf(each).text)).toEqual(finding.map(() => name));
  expect(fake.resultOf(excluding).text).toBe('other.txt');
});
