import assert from 'node:assert/strict';
import fs from 'node:fs';
import * as vscode from 'vscode';
import { call } from '../fake/server';
import { eventually, execute, test, typeInto } from './harness';

test('Accept keeps unsaved typing and the cursor, saves, and is one Undo', async (scene) => {
  scene.write({ 'a.txt': 'one\ntwo\nthree\nfour\nfive' });
  const editor = await scene.open('a.txt');
  await typeInto(editor.document, 0, 'typed\n');
  editor.selection = new vscode.Selection(3, 2, 3, 2);
  await scene.stage('a.txt', ['one', 'ONE'], ['five', 'FIVE\nsix']);
  assert.match(scene.fake.whole(), /typed/);
  assert.equal(scene.read('a.txt'), 'one\ntwo\nthree\nfour\nfive');

  await scene.acceptAll();
  assert.equal(scene.read('a.txt'), 'typed\nONE\ntwo\nthree\nfour\nFIVE\nsix');
  assert.equal(editor.document.isDirty, false);
  assert.deepEqual(editor.selection.active, new vscode.Position(3, 2));
  await scene.open('a.txt');
  await execute('undo');
  await eventually(() => assert.equal(editor.document.getText(), 'typed\none\ntwo\nthree\nfour\nfive'));
});

test('an untitled buffer is edited in place', async ({ stage, acceptAll }) => {
  const document = await vscode.workspace.openTextDocument({ content: 'one\ntwo\n' });
  await vscode.window.showTextDocument(document);
  await stage(`untitled:${document.uri.path}`, ['two', '2']);
  assert.equal(document.getText(), 'one\ntwo\n');
  await acceptAll();
  assert.equal(document.getText(), 'one\n2\n');
});

test('a buffer opened through a link is the file behind it', async (scene) => {
  scene.write({ 'real.txt': 'one\ntwo\n' });
  fs.symlinkSync('real.txt', scene.at('link.txt'));
  await typeInto((await scene.open('link.txt')).document, 0, 'typed\n');
  await scene.stage('real.txt', ['two', '2']);
  await scene.acceptAll();
  assert.equal(scene.read('real.txt'), 'typed\none\n2\n');
  assert.ok(fs.lstatSync(scene.at('link.txt')).isSymbolicLink());
});

const FORMATS = {
  'mixed line ends': (word) => Buffer.from(`one\r\n${word}\nthree\r\nfour\n`),
  'Windows-1252': (word) => Buffer.from(`café\n${word}\n`, 'latin1'),
};
const REFUSALS = {
  'mixed line ends': /Save or revert it first/,
  'Windows-1252': /opened it as utf8, but the file is not utf8/,
};
for (const [name, refusal] of Object.entries(REFUSALS)) {
  test(`unsaved typing in a file with ${name} is refused, and nothing is lost`, async (scene) => {
    scene.write({ 'a.txt': FORMATS[name]('two') });
    const { document } = await scene.open('a.txt');
    await typeInto(document, 0, 'typed ');
    await scene.stage('a.txt', ['two', 'second']);
    await scene.acceptAll();
    assert.match(scene.notices().join() + scene.fake.whole(), refusal);
    assert.deepEqual(scene.bytes('a.txt'), FORMATS[name]('two'));
    assert.match(document.getText(), /^typed /);
  });
}

test('a file is read in the encoding that the editor has it in', async (scene) => {
  scene.write({ 'a.txt': Buffer.from([0xe4, 0xe0, 0x0a, 0x78, 0x0a]) });
  const uri = vscode.Uri.file(scene.at('a.txt'));
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(uri, { encoding: 'windows1251' }));
  await scene.stage('a.txt', ['x', 'я']);
  assert.match(scene.fake.whole(), /да/);
  await scene.acceptAll();
  assert.deepEqual(scene.bytes('a.txt'), Buffer.from([0xe4, 0xe0, 0x0a, 0xff, 0x0a]));
});

test('a save that fails is reported', async (scene) => {
  scene.write({ 'a.txt': 'one\ntwo\n' });
  await typeInto((await scene.open('a.txt')).document, 0, 'typed\n');
  await scene.stage('a.txt', ['two', '2']);
  scene.write({ 'a.txt': 'newer on disk, and longer\n' });
  await scene.acceptAll();
  assert.match(scene.notices().join(), /could not save/);
  assert.equal(scene.read('a.txt'), 'newer on disk, and longer\n');
});

test("Grep runs on the editor's ripgrep and sees unsaved text", async (scene) => {
  scene.write({ 'a.txt': 'one\n' });
  await typeInto((await scene.open('a.txt')).document, 0, 'needle\n');
  const grep = call('Grep', { pattern: 'needle' });
  await scene.turn(grep);
  assert.match(scene.fake.resultOf(grep).text, /a\.txt/);
});
