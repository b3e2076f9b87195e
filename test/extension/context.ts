import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { eventually, execute, test } from './harness';

const select = (...numbers) => (vscode.window.activeTextEditor.selection = new vscode.Selection(...numbers));

/** Waits for the editor's own report, as a selection made by hand would arrive. */
async function selectLines(first, last = first) {
  await execute('cursorTop');
  if (first > 1) await execute('cursorMove', { to: 'down', by: 'line', value: first - 1 });
  await execute('cursorMove', { to: 'down', by: 'line', value: last - first + 1, select: true });
  await eventually(() => assert.equal(vscode.window.activeTextEditor.selection.end.line, last));
}

/** Commits a file and shows that version, under the kind of address whose own name ends in `.git`. */
async function showFromGit(file) {
  const cwd = path.dirname(file);
  for (const args of [['init'], ['add', file], ['commit', '--message=Add']]) {
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd, stdio: 'pipe' });
  }
  const git = (await vscode.extensions.getExtension('vscode.git').activate()).getAPI(1);
  await git.openRepository(vscode.Uri.file(cwd));
  const uri = git.toGitUri(vscode.Uri.file(file), 'HEAD');
  await eventually(() => vscode.window.showTextDocument(uri.with({ path: `${uri.path}.git` })));
}

test('a message carries the selection of that moment, the cursor and the other tabs', async (scene) => {
  scene.write({ 'a.txt': 'one\ntwo\nthree\nfour\n', 'b.txt': '', '.env': '' });
  for (const name of ['.env', 'b.txt', 'a.txt']) await scene.open(name);
  await selectLines(2, 3);
  await scene.turn();
  const sent = scene.fake.newest();
  assert.ok(sent.includes(`<ide_selection path="${scene.folderName}/a.txt" lines="2-3">\ntwo\nthree\n`), sent);
  assert.ok(sent.includes(`${scene.folderName}/a.txt, cursor on line 4`), sent);
  assert.ok(sent.includes(`Other open tabs: ${scene.folderName}/b.txt`), sent);
  assert.doesNotMatch(sent, /\.env/);
});

test('Ask About Selection keeps the text as it was selected', async (scene) => {
  scene.write({ 'a.txt': 'one\ntwo\n' });
  const editor = await scene.open('a.txt');
  select(1, 0, 1, 3);
  await execute('redline.askAboutSelection');
  await editor.edit((edit) => edit.delete(new vscode.Range(0, 0, 2, 0)));
  await scene.turn();
  assert.match(scene.fake.newest(), /a\.txt" lines="2">\ntwo\n/);
});

test('Ask About Selection works in an untitled file', async ({ turn, fake }) => {
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content: 'draft\n' }));
  select(0, 0, 0, 5);
  await execute('redline.askAboutSelection');
  await turn();
  assert.match(fake.newest(), /path="untitled:Untitled-\d+" lines="1">\ndraft\n/);
});

test('Ask About Selection works on both sides of a diff', async (scene) => {
  scene.write({ 'a.txt': 'old\n' });
  await scene.stage('a.txt', ['old', 'new']);
  await scene.handle({ type: 'openDiff', stage: 'pending', path: scene.at('a.txt') });
  for (const [side, text] of [
    ['Primary', 'new\n'],
    ['Secondary', 'old\n'],
  ]) {
    await eventually(async () => {
      await execute(`workbench.action.compareEditor.focus${side}Side`);
      assert.equal(vscode.window.activeTextEditor.document.getText(), text);
    });
    select(0, 0, 0, 3);
    await execute('redline.askAboutSelection');
  }
  await scene.turn();
  assert.match(scene.fake.newest(), /a\.txt" lines="1" in="the file after the pending change">\nnew\n/);
  assert.match(scene.fake.newest(), /a\.txt" lines="1" in="the file before the pending change">\nold\n/);
});

test('Ask About Selection works in a notebook cell', async (scene) => {
  const cells = ['first = 1', 'second = 2'].map((line) => ({
    cell_type: 'code',
    metadata: {},
    outputs: [],
    source: [line],
  }));
  scene.write({ 'n.ipynb': { cells, metadata: {}, nbformat: 4, nbformat_minor: 2 } });
  const notebook = await vscode.workspace.openNotebookDocument(vscode.Uri.file(scene.at('n.ipynb')));
  await vscode.window.showTextDocument(notebook.cellAt(1).document);
  await eventually(() => assert.equal(vscode.window.activeTextEditor.document, notebook.cellAt(1).document));
  select(0, 0, 0, 6);
  await execute('redline.askAboutSelection');
  await scene.turn();
  assert.match(scene.fake.newest(), /n\.ipynb" lines="1" in="cell 2">\nsecond\n/);
});

const DISGUISES = {
  itself: ({ open }, name) => open(name),
  'a link to it': ({ open, at }, name) => {
    fs.symlinkSync(name, at(`link-${name.length}.txt`));
    return open(`link-${name.length}.txt`);
  },
  'a link with its name': ({ open, at, write, read }, name) => {
    write({ [`target/${name.length}.txt`]: read(name) });
    fs.symlinkSync(`${name.length}.txt`, at(`target/${name}`));
    return open(`target/${name}`);
  },
  'its version in git': ({ at }, name) => showFromGit(at(name)),
  'its diff': async ({ at, handle }, name) => {
    await handle({ type: 'proposeCode', path: at(name), code: 'MORE=1', startLine: 2, endLine: 1 });
    await handle({ type: 'openDiff', stage: 'pending', path: at(name) });
    await eventually(() => assert.equal(vscode.window.activeTextEditor.document.uri.scheme, 'redline-diff'));
  },
};
for (const [disguise, show] of Object.entries(DISGUISES)) {
  test(`a selection goes unasked from a plain file but not from a secret, shown as ${disguise}`, async (scene) => {
    scene.write({ '.env': 'TOKEN=hidden\n', 'plain.txt': 'TOKEN=public\n' });
    for (const name of ['.env', 'plain.txt']) {
      await show(scene, name);
      await selectLines(1);
      await scene.turn();
    }
    assert.match(scene.fake.whole(), /TOKEN=public/);
    assert.doesNotMatch(scene.fake.whole(), /TOKEN=hidden/);
  });
}

test('a file that is git-ignored while it is open stops going with messages', async (scene) => {
  scene.write({ 'local.txt': 'TOKEN=public\nTOKEN=hidden\n' });
  execFileSync('git', ['init'], { cwd: scene.at('.'), stdio: 'pipe' });
  await scene.open('local.txt');
  await selectLines(1);
  await scene.turn();
  scene.write({ '.gitignore': 'local.txt\n' });
  await selectLines(2);
  await scene.turn();
  assert.match(scene.fake.whole(), /TOKEN=public/);
  assert.doesNotMatch(scene.fake.whole(), /TOKEN=hidden/);
});
