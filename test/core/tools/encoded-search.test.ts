import { expect, test } from 'vitest';
import { call } from '../../fake/server';
import { startAgent } from '../../support/agent';

const TEXT = 'one\r\nun café “noir”\r\n';
const files = {
  'legacy.txt': Buffer.from('one\r\nun caf\xe9 \x93noir\x94\r\n', 'latin1'),
  'utf16.txt': Buffer.from(`\ufeff${TEXT}`, 'utf16le'),
  'utf8.txt': TEXT,
};
const unwanted = {
  '.gitignore': 'ignored.txt\n',
  'ignored.txt': files['legacy.txt'],
  'other.txt': Buffer.from('th\xe9\n', 'latin1'),
};

test.each(['café', 'CAFÉ', 'caf\\u00e9', '“noir”', 'noir'])(
  'Grep finds %s alike in every encoding',
  async (pattern) => {
    const { turn, fake } = await startAgent({ files: { ...files, ...unwanted } });
    const [names, lines, inOne] = [{}, { output_mode: 'content' }, { output_mode: 'count', path: 'legacy.txt' }].map(
      (more) => call('Grep', { pattern, '-i': true, ...more }),
    );
    await turn([names, lines, inOne]);
    const each = (rest) => Object.keys(files).map((name) => name + rest);
    expect(fake.resultOf(names).text.split('\n')).toEqual(each(''));
    expect(fake.resultOf(lines).text.split('\n')).toEqual(each(':2:un café “noir”'));
    expect(fake.resultOf(inOne).text).toBe('legacy.txt:1');
  },
);

test('one damaged byte does not hide the rest of a UTF-8 file', async () => {
  const { turn, fake } = await startAgent({ files: { log: Buffer.concat([Buffer.from(TEXT), Buffer.of(0xff)]) } });
  const grep = call('Grep', { pattern: 'café', output_mode: 'content' });
  await turn(grep);
  expect(fake.resultOf(grep).text).toBe('log:2:un café “noir”');
});
