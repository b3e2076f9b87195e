import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { call } from '../fake/server';
import { eventually, test } from './harness';

test('a file opens at its line, a staged one as its diff, and a missing one says so', async (scene) => {
  const openFile = (name, line?) => scene.handle({ type: 'openFile', path: `${scene.folderName}/${name}`, line });
  scene.write({ 'a.txt': 'one\ntwo\nthree\n' });
  await openFile('a.txt', 3);
  await eventually(() => assert.equal(vscode.window.activeTextEditor.selection.active.line, 2));

  await scene.turn(call('Write', { file_path: scene.at('new.txt'), content: 'new\n' }));
  await openFile('new.txt');
  await eventually(() =>
    assert.equal(vscode.window.tabGroups.activeTabGroup.activeTab.label, 'new.txt (pending new file)'),
  );

  await openFile('gone.txt');
  assert.match(scene.notices().join(), /gone\.txt was not found/);
});

test('code is inserted at the cursor, or staged in place of the selected lines', async (scene) => {
  scene.write({ 'a.txt': 'one\ntwo\nthree\n' });
  const editor = await scene.open('a.txt', { selection: new vscode.Range(0, 3, 0, 3) });
  await scene.handle({ type: 'useCode', action: 'insert', code: '!' });
  assert.equal(editor.document.getText(), 'one!\ntwo\nthree\n');

  editor.selection = new vscode.Selection(1, 0, 2, 0);
  await scene.handle({ type: 'useCode', action: 'apply', code: '2' });
  assert.equal(editor.document.getText(), 'one!\ntwo\nthree\n');
  await scene.acceptAll();
  assert.equal(scene.read('a.txt'), 'one!\n2\nthree\n');
});
