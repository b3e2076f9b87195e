// The npm package, installed outside the checkout as its users would.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { inRoot } from '../../scripts/lib/run.js';
import { call, say } from '../fake/server';
import { startProject } from '../support/agent';

const run = async (program, args, options) => {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options });
  running.child.stdin.end();
  return (await running).stdout;
};
const base = fs.mkdtempSync(path.join(os.tmpdir(), 'redline-package-'));
const source = path.join(base, 'source');
const examples = [...fs.readFileSync(inRoot('docs/sdk.md'), 'utf8').matchAll(/^```js\n(.*?)^```/gms)].map(
  ([, code]) => code,
);
const files = {
  'sum.js': 'exports.sum = (a, b) => a - b;\n',
  'package.json': { scripts: { test: 'node -e "process.exit(require(\'./sum\').sum(2, 3) - 5)"' } },
};
const fixing = () => [
  [call('Grep', { pattern: 'sum' }), call('Read', { file_path: 'sum.js' })],
  call('Edit', { file_path: 'sum.js', old_string: 'a - b', new_string: 'a + b' }),
  call('Bash', { command: 'npm test' }),
  'Fixed.',
];

// A copy, since packing builds, and the other tests use the checkout's own dist/.
beforeAll(async () => {
  const listed = await run('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: inRoot('.'),
  });
  for (const name of listed.split('\0').filter((file) => file && fs.existsSync(inRoot(file))))
    fs.cpSync(inRoot(name), path.join(source, name));
  for (const args of [['init'], ['add', '--all'], ['commit', '--no-gpg-sign', '--message=Copy']]) {
    await run('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: source });
  }
});
afterAll(() => fs.rmSync(base, { recursive: true, force: true }));

const WAYS = {
  'npm pack': async () => {
    fs.symlinkSync(inRoot('node_modules'), path.join(source, 'node_modules'));
    await run('npm', ['pack'], { cwd: source });
    return path.join(
      source,
      fs.readdirSync(source).find((name) => name.endsWith('.tgz')),
    );
  },
  'a git URL': async () => `git+${pathToFileURL(source)}`,
};

describe.each(Object.keys(WAYS))('installed from %s', (way) => {
  const folder = fs.mkdtempSync(path.join(base, 'user-'));
  const runExample = async (index, script) => {
    const project = await startProject({ files, script });
    fs.writeFileSync(path.join(folder, 'example.mjs'), examples[index]);
    return {
      ...project,
      output: await run(process.execPath, [path.join(folder, 'example.mjs')], { cwd: project.root, env: project.env }),
    };
  };
  beforeAll(async () => {
    fs.writeFileSync(path.join(folder, 'package.json'), '{ "type": "module" }');
    await run('npm', ['install', '--no-audit', '--prefer-offline', await WAYS[way]()], { cwd: folder });
  });

  test('the command fixes a test', async () => {
    const script = fixing();
    const { root, env, read, fake } = await startProject({ files, script });
    const args = ['-p', 'Fix it', '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash(npm test)'];
    expect(await run(path.join(folder, 'node_modules/.bin/redline'), args, { cwd: root, env })).toBe('Fixed.\n');
    expect([read('sum.js'), fake.resultOf(script[2]).isError]).toEqual([expect.stringContaining('a + b'), false]);
  });

  test("the docs' examples run", async () => {
    expect(examples).toHaveLength(4);
    expect((await runExample(0, [call('Read', { file_path: 'sum.js' }), 'It subtracts.'])).output).toBe(
      'It subtracts.',
    );
    expect((await runExample(1, fixing())).output.trim().split('\n').sort()).toEqual([
      'Bash done',
      'Edit done',
      'Grep done',
      'Read done',
    ]);
    const lookUp = call('Ticket', { number: 7 });
    expect((await runExample(2, [lookUp, 'A sign.'])).fake.resultOf(lookUp).text).toBe('Ticket 7: sum() subtracts.');
    const resumed = await runExample(3, [{ content: [say('At length')], fault: 'stall' }, 'Briefly.']);
    expect([resumed.output, resumed.fake.whole()]).toEqual(['Briefly.\n', expect.stringContaining('At length')]);
  });

  test('the types hold', async () => {
    const code =
      "import { query } from 'redline-agent';\nfor await (const event of query({ prompt: '' })) if (event.type === 'result') event.costUsd.trim();\n";
    fs.writeFileSync(path.join(folder, 'typed.ts'), code);
    const checking = run(
      process.execPath,
      [inRoot('node_modules/@typescript/native/bin/tsc'), '--noEmit', '--strict', '--module', 'nodenext', 'typed.ts'],
      { cwd: folder },
    );
    await expect(checking).rejects.toMatchObject({
      stdout: expect.stringMatching(/^typed.ts.*'trim' does not exist on type 'number'.\n$/),
    });
  });
});
