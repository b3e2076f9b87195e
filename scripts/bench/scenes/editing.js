// The features that differ in the editor, at their usual size and at ten times that.
import { setTimeout as pause } from 'node:timers/promises';
import { importTypeScript } from '../../lib/typescript.js';
import { worst } from '../report.js';

const { call } = await importTypeScript('test/fake/server.ts');
const { Inputs, many } = await importTypeScript('scripts/bench/features/inputs.ts');

const SIZES = [20, 200];
const inputs = new Inputs(1);

/** A TypeScript project in which each of `size` files calls one function, and a text of a hundred times as many lines. */
function filesOf(size) {
  const user = (n) => `import { price } from './price';\nexport const total${n}: number = price(${n});\n`;
  return [
    [`p${size}/tsconfig.json`, { compilerOptions: { strict: true, lib: ['es5'], types: [] } }],
    [`p${size}/price.ts`, 'export function price(count: number): number {\n  return count * 2;\n}\n'],
    ...many(size, (n) => [`p${size}/use${n}.ts`, user(n)]),
    [`long${size}.txt`, inputs.code(size * 100)],
  ];
}

const lsp = (size, more) => call('LSP', { filePath: `p${size}/price.ts`, line: 1, character: 17, ...more });
const editing = (files, old_string, new_string) => [
  files.map((file_path) => call('Read', { file_path, limit: 20 })),
  files.map((file_path) => call('Edit', { file_path, old_string, new_string, replace_all: true })),
];

const CASES = SIZES.flatMap((size) => [
  {
    name: `Edit and Accept, open document of ${size * 100} lines`,
    open: `long${size}.txt`,
    steps: editing([`long${size}.txt`], 'legacy(', 'modern('),
    holds: [`long${size}.txt`, 'modern('],
  },
  {
    name: `References in ${size} files`,
    steps: [lsp(size, { operation: 'findReferences' })],
    sent: 'use1.ts',
  },
  {
    name: `Rename and Accept all, ${size} files`,
    steps: [lsp(size, { operation: 'rename', newName: 'cost' })],
    holds: [`p${size}/use${size - 1}.ts`, 'cost('],
  },
  {
    name: `Accept all until new errors show, ${size} files`,
    steps: editing(
      many(size, (n) => `p${size}/use${n}.ts`),
      ': number',
      ': string',
    ),
    holds: [`p${size}/use${size - 1}.ts`, ': string'],
    offer: /^Fix \d+ new errors/,
  },
]);

const MEMORY = "The host's peak memory";
export const options = { files: Object.fromEntries(SIZES.flatMap(filesOf)) };
export const figures = {
  ...Object.fromEntries(CASES.map(({ name }) => [name, {}])),
  [MEMORY]: { unit: 'MB', summary: worst },
};

export async function scene(stage) {
  await stage.freshWindow();
  await stage.open('redline');
  for (const example of CASES) {
    if (example.open) await stage.openFile(example.open);
    await stage.watchingHost(example.name, 'redline', () => play(stage, example));
  }
  stage.record(MEMORY, await stage.observer('peakMb'));
}

async function play({ fake, panel, send, read, record }, { name, steps, holds, sent, offer }) {
  fake.script(...steps, `Done: ${name}`);
  const last = fake.requests.length + steps.length + 1;
  const lastRow = panel.locator('.row').last();
  const startedAt = performance.now();
  await send('Go on');
  // Searching a large page takes long itself, so this waits at the fake and then looks at one row.
  while (fake.requests.length < last) await pause(20);
  await lastRow.getByText(`Done: ${name}`).waitFor();
  if (sent && !fake.newest().includes(sent)) throw new Error(`${name} gave: ${fake.newest()}`);
  if (holds) {
    await panel.locator('.change-bar').getByText('Accept all').click();
    await panel.locator('[aria-label="Pending changes"]').waitFor({ state: 'detached' });
    if (!read(holds[0]).includes(holds[1])) throw new Error(`${name} left ${holds[0]} as it was.`);
  }
  if (offer) await lastRow.getByText(offer).waitFor();
  record(name, performance.now() - startedAt);
  // What follows in the background belongs to this case's longest block.
  await pause(1000);
}
