import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { call } from '../fake/server';
import { eventually, execute, tabs, test, typeInto } from './harness';

const textAt = (uri) => vscode.workspace.textDocuments.find((document) => `${document.uri}` === `${uri}`)?.getText();
const noTabsLeft = () =>
  eventually(() =>
    assert.deepEqual(
      tabs().map((tab) => tab.label),
      [],
    ),
  );

function showsSides(before, after) {
  return eventually(() => {
    const { original, modified } = vscode.window.tabGroups.activeTabGroup.activeTab.input;
    assert.deepEqual([textAt(original), textAt(modified)], [before, after]);
  });
}

async function stageAndOpen(scene) {
  scene.write({ 'a.txt': 'one\n\n\ncafé\n' });
  await scene.stage('a.txt', ['café', 'tea']);
  assert.deepEqual(tabs(), []);
  await scene.handle({ type: 'openDiff', stage: 'pending', path: scene.at('a.txt') });
  await showsSides('one\n\n\ncafé\n', 'one\n\n\ntea\n');
}

test('a diff follows the agent, the disk and the buffer; Accept writes what it shows and closes it', async (scene) => {
  await stageAndOpen(scene);
  await scene.stage('a.txt', ['tea', 'TEA']);
  await showsSides('one\n\n\ncafé\n', 'one\n\n\nTEA\n');
  scene.write({ 'a.txt': 'disk\n\n\ncafé\n' });
  await showsSides('disk\n\n\ncafé\n', 'disk\n\n\nTEA\n');
  const document = await vscode.workspace.openTextDocument(scene.at('a.txt'));
  // The editor reloads its own copy in its own time.
  await eventually(() => assert.ok(document.getText().startsWith('disk')));
  await typeInto(document, 0, 'typed ');
  await showsSides('typed disk\n\n\ncafé\n', 'typed disk\n\n\nTEA\n');
  await execute('redline.acceptFile');
  assert.equal(scene.read('a.txt'), 'typed disk\n\n\nTEA\n');
  await eventually(() => assert.ok(!tabs().some((tab) => tab.input instanceof vscode.TabInputTextDiff)));
});

test('Reject leaves the file alone and closes the diff', async (scene) => {
  await stageAndOpen(scene);
  await execute('redline.rejectFile');
  assert.deepEqual(scene.changes(), []);
  assert.equal(scene.read('a.txt'), 'one\n\n\ncafé\n');
  await noTabsLeft();
});

test('Accept refuses a revision that the editor has not shown yet', async (scene) => {
  await stageAndOpen(scene);
  const { review } = await scene.redline.chat.controller.conversation();
  // Both run before the editor can have read the new text.
  const unseen = { path: scene.at('a.txt'), before: 'one\n\n\ntea\n', after: 'one\n\n\nunseen\n' };
  await review.submit([unseen], { stage: {} });
  await scene.redline.diffs.tabs.decideFile('accept');
  assert.equal(scene.read('a.txt'), 'one\n\n\ncafé\n');
  assert.match(scene.notices().join(), /changed as you were deciding/);
});

test('an applied change shows the old text on the left, and Undo restores it', async (scene) => {
  await stageAndOpen(scene);
  await scene.handle({ type: 'tryChanges', files: scene.changes() });
  await noTabsLeft();
  await scene.handle({ type: 'openDiff', stage: 'applied', path: scene.at('a.txt') });
  await showsSides('one\n\n\ncafé\n', 'one\n\n\ntea\n');
  await execute('redline.undoFile');
  assert.equal(scene.read('a.txt'), 'one\n\n\ncafé\n');
});

test("a colliding proposal is compared with today's file", async (scene) => {
  await stageAndOpen(scene);
  scene.write({ 'a.txt': 'one\n\n\nmine\n' });
  await eventually(() => assert.equal(scene.changes()[0].stale.length, 1));
  await scene.handle({ type: 'openDiff', stage: 'pending', path: scene.at('a.txt'), stale: true });
  await showsSides('one\n\n\nmine\n', 'one\n\n\ntea\n');
});

test('the overview accepts the files that it shows, and none staged since', async (scene) => {
  const create = (name) => call('Write', { file_path: scene.at(name), content: `${name}\n` });
  await scene.turn([create('a.txt'), create('b.txt')]);
  await scene.handle({ type: 'openDiff', stage: 'pending' });
  await eventually(() => {
    const texts = vscode.workspace.textDocuments.map((document) => document.getText());
    assert.ok(texts.includes('a.txt\n') && texts.includes('b.txt\n'));
  });
  await scene.turn(create('c.txt'));
  await execute('redline.acceptAll');
  assert.deepEqual([scene.read('a.txt'), scene.read('b.txt')], ['a.txt\n', 'b.txt\n']);
  assert.deepEqual(
    scene.changes().map((change) => change.path),
    [scene.at('c.txt')],
  );
  await noTabsLeft();
});

test('a move is named, and its text is right whatever files.encoding is', async (scene) => {
  const setEncoding = (name) => vscode.workspace.getConfiguration('files').update('encoding', name, true);
  scene.write({ 'a.txt': '\ufeffcafé\n' });
  await scene.turn(call('Move', { file_path: scene.at('a.txt'), new_path: scene.at('b.txt') }));
  await setEncoding('windows1251');
  try {
    await scene.handle({ type: 'openDiff', stage: 'pending', path: scene.at('b.txt') });
    await eventually(() => assert.equal(tabs()[0].label, `b.txt (pending move from ${scene.folderName}/a.txt)`));
    await eventually(() => assert.match(textAt(tabs()[0].input.modified), /^café\n$/));
  } finally {
    await setEncoding(undefined);
  }
});

test('the last of 300 hunks is reached and accepted, and a hunk on trial is undone', async (scene) => {
  const lines = (word) => Array.from({ length: 300 }, (_, index) => `${word(index)} ${index}\n\n`).join('');
  const cursorAt = (line) => eventually(() => assert.equal(vscode.window.activeTextEditor.selection.active.line, line));
  async function openAtLastHunk(stage, line) {
    await scene.handle({ type: 'openDiff', stage, path: scene.at('a.txt') });
    await cursorAt(0);
    await execute('redline.previousHunk');
    await cursorAt(line);
  }
  scene.write({ 'a.txt': lines(() => 'old') });
  const file_path = scene.at('a.txt');
  await scene.turn(call('Read', { file_path }), call('Write', { file_path, content: lines(() => 'new') }));
  await openAtLastHunk('pending', 598);
  await execute('redline.acceptHunk');
  assert.equal(
    scene.read('a.txt'),
    lines((index) => (index === 299 ? 'new' : 'old')),
  );

  await scene.handle({ type: 'tryChanges', files: scene.changes() });
  await noTabsLeft();
  await openAtLastHunk('applied', 596);
  await execute('redline.undoHunk');
  assert.equal(
    scene.read('a.txt'),
    lines((index) => (index === 298 ? 'old' : 'new')),
  );
});
