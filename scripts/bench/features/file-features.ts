import iconv from 'iconv-lite';
import { call } from '../../../test/fake/server';
import type { Feature, Job } from './feature';
import { many } from './inputs';

const read = (file_path: string, more = {}): object => call('Read', { file_path, ...more });
const rename = (file_path: string): object =>
  call('Edit', { file_path, old_string: 'legacy(', new_string: 'modern(', replace_all: true });
const editOnce = (file_path: string): object =>
  call('Edit', { file_path, old_string: 'start();', new_string: 'begin();\nrun();' });

function renameIn(files: Record<string, string>): Job {
  const names = Object.keys(files);
  const script = [names.map((name) => read(name, { limit: 20 })), names.map(rename)];
  return { files, script, holds: [names.at(-1)!, /modern\(/] };
}

function readAndEdit(content: string | Uint8Array): Job {
  return { files: { 'a.js': content }, script: [read('a.js'), editOnce('a.js')], sent: /Applied: a\.js/ };
}

export const FILE_FEATURES: Feature[] = [
  {
    name: 'Read text',
    usual: 2000,
    unit: 'lines',
    job: (size, inputs) => ({ files: { 'a.js': inputs.code(size) }, script: [read('a.js')], sent: /legacy\(/ }),
  },
  {
    name: 'Read and Edit one long line',
    usual: 200,
    unit: 'kB',
    job: (size, inputs) => readAndEdit(`${inputs.code(size * 30).replaceAll('\n', '')}start();`),
  },
  {
    name: 'Read and Edit UTF-16 with CRLF',
    usual: 2000,
    unit: 'lines',
    job: (size, inputs) =>
      readAndEdit(iconv.encode(`\ufeff${inputs.code(size)}start();\n`.replaceAll('\n', '\r\n'), 'utf16le')),
  },
  {
    name: 'Read and Edit Windows-1252',
    usual: 2000,
    unit: 'lines',
    job: (size, inputs) => readAndEdit(iconv.encode(`${inputs.code(size)}start();\n`, 'windows1252')),
  },
  {
    name: 'Read a photo',
    usual: 4.8,
    unit: 'megapixels',
    job: (size, inputs) => ({ files: { 'a.jpg': inputs.photo(size) }, script: [read('a.jpg')], sent: /image\/jpeg/ }),
  },
  {
    name: 'Read a PDF',
    usual: 40,
    unit: 'pages',
    job: async (size, inputs) => ({
      files: { 'a.pdf': await inputs.pdf(size) },
      script: [read('a.pdf', { pages: '11-30' })],
      sent: /pages 11-30 of/,
    }),
  },
  {
    name: 'Read and edit a notebook',
    usual: 50,
    unit: 'cells',
    job: (size, inputs) => ({
      files: { 'a.ipynb': inputs.notebook(size) },
      script: [read('a.ipynb'), call('NotebookEdit', { notebook_path: 'a.ipynb', cell_id: 'c7', new_source: 'new()' })],
      holds: ['a.ipynb', /new\(\)/],
    }),
  },
  {
    name: 'Write over a file',
    usual: 300,
    unit: 'lines',
    job: (size, inputs) => ({
      files: { 'a.js': inputs.code(size) },
      script: [
        many(Math.ceil(size / 2000), (page) => read('a.js', { offset: page * 2000 + 1 })),
        call('Write', { file_path: 'a.js', content: `${inputs.code(size)}written();\n` }),
      ],
      holds: ['a.js', /written/],
    }),
  },
  { name: 'Edit', usual: 2000, unit: 'lines', job: (size, inputs) => readAndEdit(`${inputs.code(size)}start();\n`) },
  {
    name: 'Edit that misses',
    usual: 2000,
    unit: 'lines',
    job: (size, inputs) => ({ ...readAndEdit(inputs.code(size)), sent: /not in the file/, fails: true }),
  },
  {
    name: 'Edit with replace_all',
    usual: 200,
    unit: 'matches',
    job: (size, inputs) => renameIn({ 'a.js': inputs.code(size * 10) }),
  },
  {
    name: 'Stage and accept files',
    usual: 20,
    unit: 'files',
    job: (size, inputs) => ({ ...renameIn(inputs.project(size, 100)), staged: true }),
  },
  {
    name: 'Stage and accept hunks',
    usual: 20,
    unit: 'edits',
    job: (size, inputs) => ({
      files: { 'a.js': inputs.code(2000 + size * 10) },
      script: [
        read('a.js'),
        many(size, (n) => call('Edit', { file_path: 'a.js', old_string: `, ${n * 10 + 5});`, new_string: ', NEW);' })),
      ],
      staged: true,
      holds: ['a.js', /NEW/],
    }),
  },
  {
    name: 'Glob',
    usual: 2000,
    unit: 'files',
    job: (size, inputs) => ({
      files: inputs.project(size, 1),
      script: [call('Glob', { pattern: '**/*.js' })],
      sent: /more\. Narrow/,
    }),
  },
  {
    name: 'Grep',
    usual: 2000,
    unit: 'matches',
    job: (size, inputs) => ({
      files: inputs.project(size / 10, 100),
      script: [call('Grep', { pattern: 'legacy', output_mode: 'content' }), call('Grep', { pattern: 'legacy' })],
      sent: /file\d+\.js.*legacy\(/,
    }),
  },
  {
    name: 'Checkpoint and rewind a command',
    usual: 100,
    unit: 'files',
    job: (size, inputs) => ({
      files: inputs.project(size),
      script: [call('Bash', { command: "find src -name '*.js' -exec sed -i s/legacy/modern/ {} +" })],
      afterwards: {
        async serve({ send, until, view }) {
          const messageId = [...view().items.values()].find(({ kind }) => kind === 'user')!.id;
          send({ type: 'rewind', messageId, scope: 'both' });
          await until(() => view().status.rewound);
        },
      },
      holds: ['src/part0/file0.js', /legacy/],
    }),
  },
];
