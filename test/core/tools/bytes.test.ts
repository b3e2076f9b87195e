import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { buildSync } from 'esbuild';
import * as fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, onTestFinished, test } from 'vitest';
import { replaceText } from '../../../src/tools/text/replace';
import { decode, encode } from '../../../src/workspace/encoding';
import { NO_EDITOR } from '../../../src/workspace/editor';
import { makeScratch } from '../../support/scratch';
import { edit, move, read, startTools, write } from '../../support/tools';

const nfd = (text) => text.normalize('NFD');

// name: [text, old_string, new_string, text afterwards, encoding]
const EDITS = {
  crlf: ['if\r\nthen\r\nfi\r\n', 'if\nthen', 'if\nnot\nthen', 'if\r\nnot\r\nthen\r\nfi\r\n'],
  mixed: ['u\r\nv\nw\r\nz\n', 'u\nv\nw', 'U\nV\nw\nmore', 'U\r\nV\nw\r\nmore\r\nz\n'],
  joined: ['u\r\nv\r\n', '\nv', 'v', 'uv\r\n'],
  'lone-cr': ['u\rv\r', 'u\r', 'U\r', 'U\rv\r'],
  bom: ['\ufeffhead\n', 'head', 'top', '\ufefftop\n'],
  utf16le: ['\ufeffgröße\r\n', 'größe', 'size\n😀', '\ufeffsize\r\n😀\r\n', 'utf16le'],
  utf16be: ['\ufeffleft\n', 'left', 'right', '\ufeffright\n', 'utf16be'],
  western: ['cost\n“5 €”\n', 'cost', 'coût', 'coût\n“5 €”\n', 'windows1252'],
  japanese: ['// 表示する\nshow()\n', 'show', 'hide', '// 表示する\nhide()\n', 'shiftjis'],
  unended: ['first\r\nlast', 'last', 'last\nlater', 'first\r\nlast\r\nlater'],
  dollars: ['v = ?\n', '?', "$$ $& $' $`", "v = $$ $& $' $`\n"],
  decomposed: [nfd('Hà Nội\nHuế\n'), 'Hà Nội', 'Hà Nội\nVinh', nfd('Hà Nội\nVinh\nHuế\n')],
  composed: ['Hà Nội\nHuế\n', nfd('Huế'), 'Vinh', 'Hà Nội\nVinh\n'],
  'whole-letters': [nfd('ế ê 한 하'), 'ê 한 하', 'e', nfd('ế e')],
  'not-half-a-letter': [nfd('ế ê'), 'ê', 'e', nfd('ế e')],
  curly: ['“title”\nre = ‘x’\n', '"title"\nre = \'x\'', '"title"\nre = /["\']/', '“title”\nre = /["\']/\n'],
  'exact-quotes-win': ['“q”\n"q"\n', '"q"', 'r', '“q”\nr\n'],
  indented: [
    '{\n\t\tif (a)\n\t\t\tb();\n}',
    'if (a)\n\tb();',
    'if (a)\n\tc();\nd();',
    '{\n\t\tif (a)\n\t\t\tc();\n\t\td();\n}',
  ],
  outdented: ['if a:\n  b\n', '    if a:\n      b\n', '    if a:\n      c\n', 'if a:\n  c\n'],
};

describe.each(['acceptEdits', 'default'])('in %s mode', (mode) => {
  async function start(files, options = {}) {
    const redline = await startTools(files, { mode, ...options });
    const apply = async (...calls) => {
      const results = await redline.run(...calls);
      await redline.decide('accept');
      expect(redline.notices()).toEqual([]);
      return results.at(-1);
    };
    return { ...redline, apply };
  }

  test('an edit keeps every other byte', async () => {
    const cases = Object.entries(EDITS);
    const asBytes = (column) =>
      Object.fromEntries(cases.map(([name, row]) => [name, iconv.encode(row[column], row[4] ?? 'utf8')]));
    const { apply, bytes } = await start(asBytes(0));
    await apply(...cases.flatMap(([name, [, target, replacement]]) => [read(name), edit(name, target, replacement)]));
    expect(Object.fromEntries(cases.map(([name]) => [name, bytes(name)]))).toEqual(asBytes(3));
  });

  test('Write and replace_all keep line ends and the byte order mark', async () => {
    const { apply, tree } = await start({ whole: '\ufeffa\r\nb\r\n', each: 'x\r\nx\nx' });
    await apply(
      read('whole'),
      read('each'),
      write('whole', '\ufeffa\nc\nd\n'),
      edit('each', 'x', '$&\ny', { replace_all: true }),
    );
    expect(tree()).toEqual({ whole: '\ufeffa\r\nc\r\nd\r\n', each: '$&\r\ny\r\n$&\ny\n$&\ny' });
  });

  test("the editor's encoding is used, and what it cannot store is refused", async () => {
    const host = { editor: { ...NO_EDITOR, encoding: () => 'shiftjis' } };
    const { apply, bytes } = await start({ a: iconv.encode('表示', 'shiftjis'), marked: '\ufeffa' }, { host });
    expect(await apply(read('marked'))).toBe('1\ta');
    expect(await apply(read('a'), edit('a', '示', '現'), edit('a', '表', '😀'))).toContain('cannot store "😀"');
    expect(bytes('a')).toEqual(iconv.encode('表現', 'shiftjis'));
  });

  test('the run bit and links survive', async () => {
    const { apply, at, tree } = await start({ script: 'old', target: 'old', first: 'old and long' });
    fs.chmodSync(at('script'), 0o750);
    fs.symlinkSync('target', at('link'));
    fs.linkSync(at('first'), at('second'));
    await apply(
      ...['script', 'link', 'first'].flatMap((name) => [read(name), write(name, 'new')]),
      move('script', 'moved'),
    );
    expect(tree()).toEqual({ moved: 'new', target: 'new', link: 'new', first: 'new', second: 'new' });
    expect(fs.statSync(at('moved')).mode & 0o777).toBe(0o750);
    expect(fs.readlinkSync(at('link'))).toBe('target');
  });

  test('a read-only file, a loose match and an ambiguous one are refused', async () => {
    const files = { locked: 'a', loose: 'if a:\n  b  c\n', twice: '“q”\n„q“\n' };
    const { apply, at, tree } = await start(files);
    fs.chmodSync(at('locked'), 0o444);
    expect(await apply(read('locked'), edit('locked', 'a', 'b'))).toContain('read-only');
    for (const target of ['b c', 'if a:\n    b  c', 'IF a'])
      expect(await apply(read('loose'), edit('loose', target, 'x'))).toContain('not in the file');
    expect(await apply(read('twice'), edit('twice', '"q"', 'x'))).toContain('matches 2 places');
    expect(tree()).toEqual(files);
  });
});

test('a write that runs out of room leaves the old file whole', () => {
  const { at, root, env, remove, read } = makeScratch({ files: { plain: 'old', linked: 'old' } });
  onTestFinished(remove);
  fs.linkSync(at('linked'), at('twin'));
  const contents = `import { writeBytes } from './src/workspace/disk';
    process.on('SIGXFSZ', () => {});
    writeBytes(process.argv[2], Buffer.alloc(100000)).catch((error) => console.log(error.code));`;
  buildSync({
    stdin: { contents, resolveDir: process.cwd() },
    bundle: true,
    platform: 'node',
    outfile: at('../write.cjs'),
  });
  for (const name of ['plain', 'linked']) {
    const { stdout } = spawnSync('bash', ['--norc', '-c', `ulimit -f 8; node ../write.cjs ${name}`], {
      cwd: root,
      env,
      encoding: 'utf8',
    });
    expect([stdout, read(name).slice(0, 10)]).toEqual(['EFBIG\n', 'old']);
  }
  expect(fs.readdirSync(root).sort()).toEqual(['linked', 'plain', 'twin']);
});

test('a miss in a file with lone carriage returns names that cause', () => {
  expect(() => replaceText('a\rb\r', 'a\nb', 'c', false)).toThrow('lone carriage return');
});

test('an edit changes no character outside its match', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', '\t', '\n', '\r\n', 'é', nfd('ệ'), '’', '😀', '$&') });
  const asModelsWrite = (part) => part.normalize().replaceAll('\r\n', '\n');
  const property = fc.property(text, text, text, text, (head, middle, tail, added) => {
    const result = replaceText(
      `${head}<${middle}>${tail}`,
      `<${asModelsWrite(middle)}>`,
      `[${asModelsWrite(added)}]`,
      false,
    );
    const inside = result.slice(head.length, result.length - tail.length);
    expect(result).toBe(head + inside + tail);
    expect(asModelsWrite(inside)).toBe(`[${asModelsWrite(added)}]`);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('any bytes decode to a text that encodes back to them', async () => {
  const start = fc.constantFrom([], [0xff, 0xfe], [0xfe, 0xff], [0xef, 0xbb, 0xbf]);
  const property = fc.property(
    start,
    fc.uint8Array(),
    fc.constantFrom(undefined, 'shiftjis', 'gbk'),
    async (mark, rest, encoding) => {
      const bytes = Buffer.from([...mark, ...rest]);
      expect(Buffer.from(await encode(await decode(bytes, encoding)))).toEqual(bytes);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
