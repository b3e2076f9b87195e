// The real extension in a real extension host, talking to the strict fake.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import * as vscode from 'vscode';
import { call, startFake } from '../fake/server';
import { writeFiles } from '../support/scratch';

const PATIENCE_MS = 30_000;
const tests = [];

export const execute = vscode.commands.executeCommand;
export const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);

export function test(name, body) {
  tests.push({ name, body });
}

export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(20);
    }
  }
}

export async function typeInto(document, line, text) {
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, new vscode.Position(line, 0), text);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

export async function runAll() {
  const redline = await (await vscode.extensions.getExtension('redline.redline-agent').activate())();
  await execute('redline.openChat');
  let failures = 0;
  for (const [index, { name, body }] of tests.entries()) {
    const fake = await startFake();
    process.env.ANTHROPIC_BASE_URL = fake.url;
    try {
      await body(await startScene(redline, fake, `case-${index}`));
      assert.deepEqual(fake.rejections, []);
      console.log(`ok      ${name}`);
    } catch (error) {
      failures++;
      console.log(`FAILED  ${name}\n${error.stack}`);
    }
    await fake.close();
    await closeEditors();
  }
  if (failures > 0) throw new Error(`${failures} of ${tests.length} tests failed.`);
}

async function closeEditors() {
  for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
    await vscode.window.showTextDocument(document);
    await execute('workbench.action.revertAndCloseActiveEditor');
  }
  await execute('workbench.action.closeAllEditors');
}

/** A new conversation, and a folder of the project for one test. */
async function startScene(redline, fake, folderName) {
  const folder = path.join(vscode.workspace.workspaceFolders[0].uri.fsPath, folderName);
  const at = (name) => (name.startsWith('untitled:') ? name : path.join(folder, name));
  const handle = (command) => redline.chat.controller.receive(command);
  await handle({ type: 'newConversation' });
  const conversation = await redline.chat.controller.conversation();
  const changes = (stage = 'pending') =>
    [...conversation.view.changes.values()].filter((change) => change.stage === stage);

  /** Sends a message as the panel does. The model replies with these steps, and then with "Done.". */
  async function turn(...steps) {
    const requests = fake.requests.length + steps.length + 1;
    fake.script(...steps, 'Done.');
    redline.chat.receive({ type: 'send', text: 'Go.' });
    await eventually(() => assert.equal(fake.requests.length, requests));
    await conversation.whenIdle();
  }

  return {
    redline,
    fake,
    folderName,
    at,
    handle,
    changes,
    turn,
    write: (files) => writeFiles(folder, files),
    bytes: (name) => fs.readFileSync(at(name)),
    read: (name) => fs.readFileSync(at(name), 'utf8'),
    open: (name, options = {}) =>
      vscode.window.showTextDocument(vscode.Uri.file(at(name)), { preview: false, ...options }),
    notices: () => [...conversation.view.items.values()].flatMap((item) => (item.kind === 'notice' ? item.text : [])),
    /** Has the model stage replacements, each `[old, new]`, in one file. */
    stage: (name, ...pairs) =>
      turn(
        call('Read', { file_path: at(name) }),
        pairs.map(([old_string, new_string]) => call('Edit', { file_path: at(name), old_string, new_string })),
      ),
    acceptAll: () => handle({ type: 'decide', stage: 'pending', verdict: 'accept', files: changes(), all: true }),
  };
}
