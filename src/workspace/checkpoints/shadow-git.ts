import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { programOnPath } from '../programs';

export interface GitOptions {
  /** The folder to look at, and the index to hold it against. */
  tree?: { root: string; index: string };
  input?: string | Buffer;
  signal?: AbortSignal;
}

const TIMEOUT_MS = 120_000;
/** With these, git stores a file's bytes as they are, whatever the project's own attributes ask for. */
const SETUP = {
  'info/attributes': '* -text -eol -crlf -filter -ident -working-tree-encoding\n',
  config: `[core]
repositoryformatversion = 0
filemode = ${process.platform !== 'win32'}
longpaths = true
compression = 1
bigFileThreshold = 1
`,
  HEAD: 'ref: refs/heads/unused\n',
};

/** A git directory of Redline's own. It reads no configuration but its own, and never makes a commit. */
export class ShadowGit {
  readonly folder: string;

  constructor(
    redlineHome: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.folder = path.join(redlineHome, 'checkpoints');
  }

  /** A folder inside it, made if need be. */
  subfolder(...names: string[]): string {
    const folder = path.join(this.folder, ...names);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  }

  async run(args: string[], { tree, input, signal }: GitOptions = {}): Promise<Buffer> {
    if (!fs.existsSync(path.join(this.folder, 'HEAD'))) this.create();
    const env = {
      PATH: this.env.PATH ?? this.env.Path,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_ATTR_NOSYSTEM: '1',
      GIT_DIR: this.folder,
      GIT_WORK_TREE: tree?.root,
      GIT_INDEX_FILE: tree?.index,
      // Windows would otherwise fill in the user's home, and git would read the configuration there.
      HOME: this.folder,
    };
    const options = { cwd: this.folder, env, signal, timeout: TIMEOUT_MS, maxBuffer: 2 ** 30, windowsHide: true };
    const running = promisify(execFile)(programOnPath('git', env), ['-C', tree?.root ?? '.', ...args], {
      ...options,
      encoding: 'buffer',
    });
    running.child.stdin?.on('error', () => {}).end(input);
    return (await running).stdout;
  }

  private create(): void {
    for (const name of ['objects', 'refs', 'info']) this.subfolder(name);
    // Never truncated, since another window may be doing the same.
    const flag = fs.constants.O_WRONLY | fs.constants.O_CREAT;
    for (const [name, text] of Object.entries(SETUP)) {
      const descriptor = fs.openSync(path.join(this.folder, name), flag, 0o600);
      fs.writeSync(descriptor, text);
      fs.closeSync(descriptor);
    }
  }
}
