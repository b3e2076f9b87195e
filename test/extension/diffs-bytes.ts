// Ten ordinary kinds of file, each open in the editor while it is changed.
import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { eventually, execute, test, typeInto } from './harness';

const plain = (text) => Buffer.from(text);

/** The text around the edit, the edit as the model words it, and how the file stores text. */
const KINDS = {
  CRLF: { text: (it) => `top\r\n${it}\r\nend\r\n`, edit: ['top\nred', 'top\nblue'], eol: '\r\n' },
  'mixed line ends': { text: (it) => `top\r\nmiddle\n${it}\r\nend\n` },
  'a byte order mark': { text: (it) => `top\n${it}\n`, store: (text) => plain(`\ufeff${text}`) },
  'UTF-16': {
    text: (it) => `naïve\r\n${it}\r\n`,
    store: (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    eol: '\r\n',
  },
  'Windows-1252': { text: (it) => `Größe\n${it}\n`, store: (text) => Buffer.from(text, 'latin1') },
  'no final newline': { text: (it) => `top\n${it}\nend` },
  'dollar patterns': { text: (it) => `top\n${it}\n`, edit: ['red', "$' $& $2"], now: "$' $& $2" },
  'decomposed accents': {
    text: (it) => `Đà Nẵng\n${it}\n`.normalize('NFD'),
    was: 'màu đỏ',
    edit: ['màu đỏ'.normalize('NFC'), 'blue'],
  },
  'curly quotes': { text: (it) => `“Don’t” \n${it}\n`, was: 'that’s red', edit: ["that's red", 'blue'] },
  'trailing spaces': { text: (it) => `top \t\n${it}\nend  \n`, edit: ['red', 'blue  '], now: 'blue  ' },
};

for (const [name, kind] of Object.entries(KINDS)) {
  const { text, was = 'red', now = 'blue', edit = [was, now], store = plain, eol = '\n' } = kind;

  test(`an open file with ${name} keeps every other byte, also with typing on the proposed side`, async (scene) => {
    scene.write({ 'a.txt': store(text(was)), 'b.txt': store(text(was)) });
    const { document } = await scene.open('a.txt');
    await scene.stage('a.txt', edit);
    await scene.acceptAll();
    assert.deepEqual(scene.bytes('a.txt'), store(text(now)));
    await eventually(() => assert.ok(document.getText().includes(now)));

    await scene.open('b.txt');
    await scene.stage('b.txt', edit);
    await scene.handle({ type: 'openDiff', stage: 'pending', path: scene.at('b.txt') });
    const proposed = await eventually(() => {
      assert.equal(vscode.window.activeTextEditor.document.uri.scheme, 'redline-diff');
      return vscode.window.activeTextEditor.document;
    });
    await typeInto(proposed, proposed.positionAt(proposed.getText().indexOf(now)).line, 'typed \n');
    await execute('redline.acceptFile');
    assert.deepEqual(scene.bytes('b.txt'), store(text(`typed ${eol}${now}`)));
  });
}
