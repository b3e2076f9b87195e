// Programs that are known to write, or known only to print their version or what is installed.
import path from 'node:path';
import { realPath } from '../../../workspace/paths';
import type { Call, Effect, Program } from '../call';
import { kindOf } from '../locate';
import { optionTable } from '../options';
import { literal, spoken, type Arg } from '../words';

const NODE_PACKAGES = 'install i ci add remove rm uninstall update upgrade link publish init';
const PYTHON_PACKAGES = 'install uninstall';

/** The commands that write, by program. */
const WRITING_COMMANDS: Record<string, string> = {
  npm: NODE_PACKAGES,
  pnpm: NODE_PACKAGES,
  yarn: NODE_PACKAGES,
  bun: NODE_PACKAGES,
  pip: PYTHON_PACKAGES,
  pip3: PYTHON_PACKAGES,
  uv: 'add remove sync init',
  cargo: 'add remove install update publish new init',
  go: 'get install',
  gem: 'install uninstall',
  brew: 'install uninstall upgrade',
  apt: 'install remove purge upgrade',
  'apt-get': 'install remove purge upgrade',
};

const ALWAYS_WRITING = ['chmod', 'chown', 'chgrp', 'ln', 'truncate', 'shred', 'install', 'patch', 'mktemp', 'mkfifo'];

/** Not yarn, pnpm, cargo or go: a project's own files can choose what they download and run. */
const VERSIONED = ['node', 'npm', 'python', 'python3', 'ruby', 'gcc', 'make'];

const NPM_LS = optionTable('-alp --all --json --long --parseable --depth? --omit? --package-lock-only');

/** A project's `.npmrc` can point npm's log at any folder, and its check for updates at any server. */
function listPackages(call: Call, args: Arg[]): Effect {
  const { paths, followsChange, followsEdit } = call.found;
  const hasSettings = (folder: string): boolean =>
    (folder !== realPath(paths.home) && kindOf(path.join(folder, '.npmrc')) !== undefined) ||
    (folder !== path.dirname(folder) && hasSettings(path.dirname(folder)));
  const { operands } = call.options(args, NPM_LS);
  call.list([literal('.')]);
  const mayHaveSettings = followsChange || followsEdit || call.directories.map(realPath).some(hasSettings);
  return !mayHaveSettings && operands.every(({ value }) => /^(@[\w.-]+\/)?\w[\w.-]*$/.test(value))
    ? 'reads'
    : 'unknown';
}

function toolchain(name: string): Program {
  const writing = WRITING_COMMANDS[name]?.split(' ') ?? [];
  return (call, args) => {
    if (name === 'npm' && /^(ls|list)$/.test(args[0]?.value ?? '')) return listPackages(call, args.slice(1));
    if (ALWAYS_WRITING.includes(name) || writing.includes(args[0]?.value ?? '')) return 'writes';
    const asksVersion = spoken(args) === '--version' || (spoken(args) === '-v' && /^(node|npm)$/.test(name));
    return VERSIONED.includes(name) && asksVersion && args.length === 1 ? 'reads' : 'unknown';
  };
}

export const TOOLCHAIN_PROGRAMS: Record<string, Program> = Object.fromEntries(
  [...Object.keys(WRITING_COMMANDS), ...ALWAYS_WRITING, ...VERSIONED].map((name) => [name, toolchain(name)]),
);
