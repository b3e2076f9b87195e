// Programs that are known to write, or known only to print their version.
import type { Program } from '../call';
import { spoken } from '../words';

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

function toolchain(name: string): Program {
  const writing = WRITING_COMMANDS[name]?.split(' ') ?? [];
  return (_call, args) => {
    if (ALWAYS_WRITING.includes(name) || writing.includes(args[0]?.value ?? '')) return 'writes';
    const asksVersion = spoken(args) === '--version' || (spoken(args) === '-v' && /^(node|npm)$/.test(name));
    return VERSIONED.includes(name) && asksVersion && args.length === 1 ? 'reads' : 'unknown';
  };
}

export const TOOLCHAIN_PROGRAMS: Record<string, Program> = Object.fromEntries(
  [...Object.keys(WRITING_COMMANDS), ...ALWAYS_WRITING, ...VERSIONED].map((name) => [name, toolchain(name)]),
);
