import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { FAKE_KEY } from '../fake/server';

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(
      path.join(folder, name),
      typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content),
    );
  }
}

/** A project, a home folder, and an environment made from nothing that points at the fake. */
export function makeScratch({ files = {}, homeFiles = {}, url = 'http://127.0.0.1:9' } = {}) {
  const base = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'redline-test-')));
  const [root, home] = ['project', 'home'].map((name) => path.join(base, name));
  for (const folder of [root, home]) fs.mkdirSync(folder);
  writeFiles(root, files);
  writeFiles(home, homeFiles);
  const env = {
    PATH: [path.dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(path.delimiter),
    HOME: home,
    // bash would run the machine's own profile, which can be slow.
    SHELL: '/bin/false',
    npm_config_update_notifier: 'false',
    LANG: 'C.UTF-8',
    ANTHROPIC_API_KEY: FAKE_KEY,
    ANTHROPIC_BASE_URL: url,
  };
  const at = (name) => path.resolve(root, name);
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
      cwd: root,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    });
  return {
    base,
    root,
    home,
    env,
    at,
    git,
    read: (name) => fs.readFileSync(at(name), 'utf8'),
    bytes: (name) => fs.readFileSync(at(name)),
    exists: (name) => fs.existsSync(at(name)),
    write: (name, content) => writeFiles(root, { [name]: content }),
    commitAll() {
      git('init', '--quiet', '--initial-branch=main');
      git('add', '--all');
      git('commit', '--quiet', '--allow-empty', '--message=Start');
    },
    remove: () => fs.rmSync(base, { recursive: true, force: true, maxRetries: 5 }),
  };
}

/** What a socket's path may take on a Mac, less the name that VS Code gives one. */
const LONGEST_SOCKET_FOLDER = 103 - '/vscode-ipc-00000000-0000-0000-0000-000000000000.sock'.length;

/**
 * Variables that send temporary files into the scratch folder, since an editor that is killed leaves its own behind.
 * None where the path would leave no room for a socket's name.
 */
export function temporaryFilesIn({ base }) {
  const folder = path.join(base, 'tmp');
  if (Buffer.byteLength(folder) > LONGEST_SOCKET_FOLDER) return {};
  fs.mkdirSync(folder);
  return { TMPDIR: folder };
}
