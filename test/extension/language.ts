import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { call } from '../fake/server';
import { eventually, execute, tabs, test } from './harness';

const PROJECT = {
  'tsconfig.json': { compilerOptions: { strict: true, lib: ['es5'], types: [] } },
  'price.ts': 'export function price(count: number) {\n  return count * 2;\n}\nexport const old: string = 1;\n',
  'cart.ts': "import { price } from './price';\r\nexport function total() {\n  return price(3);\r\n}\n",
};
const lsp = (scene, operation, name, more = {}) => call('LSP', { operation, filePath: scene.at(name), ...more });
const local = (scene, text) => text.replaceAll(`${scene.folderName}/`, '');

async function ask(scene, ...calls) {
  await scene.turn(calls);
  return calls.map((step) => local(scene, scene.fake.resultOf(step).text));
}

/** With the service up, so that a slow machine does not run into the limit on waiting. */
async function startProject(scene, more = {}) {
  scene.write({ ...PROJECT, ...more });
  await eventually(async () => assert.match((await ask(scene, lsp(scene, 'diagnostics', 'price.ts')))[0], /2322/));
}

test('applied edits bring their new errors, once, also from an importer, and open no tab', async (scene) => {
  await startProject(scene);
  await scene.handle({ type: 'setMode', mode: 'acceptEdits' });
  await scene.stage('price.ts', ['export function', '// Moved.\nexport function'], ['count: number', 'count: string']);
  const heard = local(scene, scene.fake.newest());
  assert.match(
    heard,
    /new problems.*\nprice\.ts:3:10 error \(ts 2362\).*\ncart\.ts:3:16 error \(ts 2345\).*\n<\/system/,
  );
  assert.deepEqual(tabs(), []);

  await scene.stage('price.ts', ['count: string', 'count: number']);
  assert.doesNotMatch(scene.fake.newest(), /The editor/);
  await scene.turn(call('Move', { file_path: scene.at('price.ts'), new_path: scene.at('cost.ts') }));
  assert.match(local(scene, scene.fake.newest()), /applied:\ncart\.ts:1:23 error \(ts 2307\).*\n<\/system/);
  await scene.turn(call('Move', { file_path: scene.at('cost.ts'), new_path: scene.at('price.ts') }));
  assert.doesNotMatch(scene.fake.newest(), /The editor/);
  assert.equal((await scene.open('price.ts')).document.languageId, 'typescript');
  await scene.handle({ type: 'setMode', mode: 'default' });
});

test('a created file is checked with its importer, and so are more files than the editor keeps open', async (scene) => {
  const names = Array.from({ length: 70 }, (_, index) => `user${index}.ts`);
  await startProject(
    scene,
    Object.fromEntries(names.map((name) => [name, "import { price } from './price';\nprice(1);\n"])),
  );
  await scene.turn(call('Write', { file_path: scene.at('tax.ts'), content: 'export const tax: number = "";\n' }));
  await scene.stage('cart.ts', ['export function', "export { tax } from './tax';\nexport function"]);
  await scene.acceptAll();
  await scene.turn();
  assert.match(local(scene, scene.fake.newest()), /applied:\ntax\.ts:1:14 error \(ts 2322\).*\n<\/system/);

  await ask(scene, lsp(scene, 'rename', 'price.ts', { line: 1, query: 'price', newName: 'cost' }));
  assert.equal(scene.changes().length, 72);
  await scene.acceptAll();
  await scene.turn();
  assert.equal(scene.read('user69.ts'), "import { cost } from './price';\ncost(1);\n");
  assert.doesNotMatch(scene.fake.newest(), /new problems/);
  assert.deepEqual(tabs(), []);
});

test('a service that publishes is waited for, and one that stays silent is not taken for clean', async (scene) => {
  scene.write({ 'a.lint': 'fine\n', 'a.plain': 'fine\n' });
  const uri = vscode.Uri.file(scene.at('a.lint'));
  const collection = vscode.languages.createDiagnosticCollection('lint');
  collection.set(uri, []);
  const linter = vscode.workspace.onDidChangeTextDocument(({ document }) => {
    if (document.getText() !== 'bad\n') return;
    const warning = new vscode.Diagnostic(new vscode.Range(0, 0, 0, 3), 'Bad word.', vscode.DiagnosticSeverity.Warning);
    setTimeout(() => collection.set(uri, [warning]), 500);
  });
  const heardAfter = async (name, pair) => {
    await scene.stage(name, pair);
    await scene.acceptAll();
    await scene.turn();
    return local(scene, scene.fake.newest());
  };
  try {
    assert.match(await heardAfter('a.lint', ['fine', 'bad']), /a\.lint:1:1 warning: Bad word\./);
    assert.match(await heardAfter('a.lint', ['bad', 'worse']), /did not finish checking.*a\.lint/);
    assert.doesNotMatch(await heardAfter('a.plain', ['fine', 'other']), /The editor/);
  } finally {
    vscode.Disposable.from(collection, linter).dispose();
  }
});

test('LSP answers from TypeScript, counts in the staged text, and names what is pending', async (scene) => {
  await startProject(scene);
  const onPrice = { line: 3, query: 'price' };
  const answers = await ask(
    scene,
    ...['goToDefinition', 'findReferences', 'incomingCalls'].map((query) => lsp(scene, query, 'cart.ts', onPrice)),
    lsp(scene, 'outgoingCalls', 'cart.ts', { line: 2, character: 17 }),
    lsp(scene, 'documentSymbol', 'price.ts'),
    lsp(scene, 'hover', 'cart.ts', onPrice),
    lsp(scene, 'workspaceSymbol', 'cart.ts', { query: 'total' }),
  );
  assert.equal(answers[0], 'price.ts:1:17 export function price(count: number) {');
  assert.deepEqual(answers[1].match(/^\S+/gm).sort(), ['cart.ts:1:10', 'cart.ts:3:10', 'price.ts:1:17']);
  assert.equal(answers[2], 'cart.ts:3:10 in function total');
  assert.equal(answers[3], 'price.ts:1:17 function price');
  assert.equal(answers[4], 'price.ts:1:17 function price\nprice.ts:4:14 variable old');
  assert.match(answers[5], /price\(count: number\): number/);
  assert.match(answers[6], /^cart\.ts:2:\d+ function total/m);

  await scene.stage('cart.ts', ['export function', '// One.\n// Two.\nexport function']);
  const [definition] = await ask(scene, lsp(scene, 'goToDefinition', 'cart.ts', { line: 5, query: 'price' }));
  assert.equal(definition, `${answers[0]}\n[The service saw these without your staged changes: cart.ts]`);
});

test('a rename is staged on top of pending changes and keeps mixed line ends, or is refused whole', async (scene) => {
  await startProject(scene);
  const rename = (newName, query) => lsp(scene, 'rename', 'price.ts', { line: 1, query, newName });
  await scene.stage('cart.ts', ['function total', 'function sum']);
  await ask(scene, rename('cost', 'price'));
  assert.equal(scene.read('price.ts'), PROJECT['price.ts']);
  await scene.acceptAll();
  assert.equal(scene.read('price.ts'), PROJECT['price.ts'].replace('price', 'cost'));
  assert.equal(
    scene.read('cart.ts'),
    "import { cost } from './price';\r\nexport function sum() {\n  return cost(3);\r\n}\n",
  );

  await scene.stage('cart.ts', ['cost(3)', 'cost(4)']);
  assert.match((await ask(scene, rename('fee', 'cost')))[0], /^Nothing was renamed: cart\.ts:3 has a staged change/);
  assert.equal(scene.changes().length, 1);
});

test('OpenFile shows a line beside unsaved typing; Explain sends the selection and Add to Chat pins it', async (scene) => {
  scene.write({ 'a.txt': 'one\ntwo\nthree\n', 'b.txt': 'first\nsecond\n' });
  const editor = await scene.open('b.txt');
  await editor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'very '));
  await scene.turn(call('OpenFile', { file_path: scene.at('a.txt'), line: 3 }));
  const shown = () => vscode.window.visibleTextEditors.find(({ document }) => document.fileName === scene.at('a.txt'));
  await eventually(() => assert.equal(shown().selection.active.line, 2));
  assert.equal(vscode.window.activeTextEditor, editor);

  editor.selection = new vscode.Selection(0, 0, 0, 10);
  await execute('redline.addToChat');
  editor.selection = new vscode.Selection(1, 0, 1, 6);
  scene.fake.script('It is a word.');
  await execute('redline.explain');
  await eventually(() => assert.match(scene.fake.newest(), /second\n<\/ide_selection>[^]*Explain this code\.$/));
  await (await scene.redline.chat.controller.conversation()).whenIdle();
  await scene.turn();
  assert.match(scene.fake.newest(), /very first\n<\/ide_selection>/);
});
