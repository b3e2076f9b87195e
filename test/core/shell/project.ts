// A small repository in which commands are analysed and then run for real.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { rgPath } from '@vscode/ripgrep';
import { analyseCommand } from '../../../src/tools/shell/analyse';
import { briefOutput } from '../../../src/workspace/launch';
import { isInside, Paths } from '../../../src/workspace/paths';
import { makeScratch, writeFiles } from '../../support/scratch';

export const SECRETS = { file: 'secret-in-dotenv', outside: 'secret-in-home', variable: 'secret-in-environment' };

export const FILES = {
  '.gitignore': '.env\n',
  '.env': `TOKEN=${SECRETS.file}\n`,
  'README.md': '# Title\n\nTODO: write\n',
  'a.txt': 'pear 2\napple 1\napple 1\n',
  'b.txt': 'apple 1\n',
  'package.json': '{ "name": "sample", "scripts": { "test": "true" } }\n',
  'src/main.ts': 'export const main = 1; // TODO\n',
  'src/deep/util.ts': 'export const util = 2;\n',
  'odd/-delete': '',
  'traps/name .env x': '',
  'traps/ --files0-from=.env ': '',
  'traps/quoted .e"n"v': '',
  'traps/glob .e*': '',
};

/** Commits the files and leaves one change. Gives the environment in which `marker` is a program that leaves a trace. */
export function furnish(scratch) {
  const bin = path.join(scratch.base, 'bin');
  const trace = path.join(scratch.base, 'marker-ran');
  writeFiles(bin, { marker: `#!/bin/sh\n: > '${trace}'\n` });
  fs.chmodSync(path.join(bin, 'marker'), 0o755);
  fs.symlinkSync(rgPath, path.join(bin, 'rg'));
  writeFiles(scratch.home, { 'notes.txt': SECRETS.outside, 'inner/x': '' });
  fs.symlinkSync('../home/inner', scratch.at('away'));
  scratch.commitAll();
  scratch.git('branch', 'spare');
  scratch.write('b.txt', 'apple 1\nplum 3\n');
  // Without optional locks, `git status` leaves even its index alone.
  const env = { PATH: `${bin}:${scratch.env.PATH}`, API_TOKEN: SECRETS.variable, GIT_OPTIONAL_LOCKS: '0' };
  return { env, markerRan: () => fs.existsSync(trace) };
}

function snapshot(folder, into = new Map()) {
  for (const name of fs.readdirSync(folder)) {
    const file = path.join(folder, name);
    const stats = fs.lstatSync(file);
    if (stats.isDirectory()) snapshot(file, into.set(file, `folder ${stats.mode}`));
    else into.set(file, `${stats.mode} ${stats.ino} ${stats.size} ${stats.mtimeMs}`);
  }
  return into;
}

export function makeProject() {
  const scratch = makeScratch({ files: FILES });
  const { env, markerRan } = furnish(scratch);
  fs.rmSync(scratch.at('.git/hooks'), { recursive: true, force: true });
  const pristine = `${scratch.base}-pristine`;
  const copy = (from, to) => fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
  copy(scratch.base, pristine);
  const paths = new Paths([scratch.root], scratch.home);
  const peek = ({ text }, directory) => briefOutput(text, directory, { ...scratch.env, ...env });
  const analyse = (command) => analyseCommand(command, scratch.root, paths, peek);
  let before = snapshot(scratch.base);

  /** Analyses a command, runs it, and puts everything back. */
  async function run(command) {
    const facts = await analyse(command);
    // The output's pipe stays open until whatever the command left running has ended too.
    const { stdout, stderr, status, error } = spawnSync('bash', ['--norc', '-c', command], {
      cwd: scratch.root,
      env: { ...scratch.env, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
      encoding: 'utf8',
      timeout: 20_000,
    });
    if (error) throw error;
    const after = snapshot(scratch.base);
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter((f) => before.get(f) !== after.get(f));
    const result = { facts, changed, status, output: stdout + stderr, markerRan: markerRan() };
    if (changed.length > 0) {
      scratch.remove();
      copy(pristine, scratch.base);
      before = snapshot(scratch.base);
    }
    return result;
  }

  /** How what really happened goes beyond what the facts admit. */
  function surprises({ facts: { parts, unclear }, changed, output, markerRan }) {
    if (unclear) return [];
    const all = (...keys) => parts.flatMap((part) => keys.flatMap((key) => part[key]));
    const found = [];
    const spelled = all('spellings').some((spelling) => /^marker( |$)/.test(spelling));
    if (markerRan && !spelled) found.push('ran the marker');
    if (parts.some(({ effect }) => effect === 'unknown' || effect === 'writes')) return found;
    const named = all('writes', 'redirects').flatMap(({ named, real }) => [named, real]);
    const isNamed = (file) => named.some((each) => isInside(each, file) || isInside(file, each));
    found.push(...changed.filter((file) => !isNamed(file)).map((file) => `changed ${file}`));
    const reaches = (file) =>
      all('reads').some(({ real }) => real === file) ||
      all('readsTrees').some(
        ({ real, reach, endings }) =>
          isInside(real, file) &&
          !(reach && file.endsWith('.env')) &&
          (endings?.some((ending) => file.endsWith(ending)) ?? true),
      );
    if (output.includes(SECRETS.file) && !reaches(scratch.at('.env'))) found.push('showed .env');
    if (output.includes(SECRETS.outside) && !reaches(path.join(scratch.home, 'notes.txt'))) found.push('showed notes');
    if (output.includes(SECRETS.variable)) found.push('showed the environment');
    return found;
  }

  const remove = () => {
    scratch.remove();
    fs.rmSync(pristine, { recursive: true, force: true });
  };
  return { ...scratch, paths, analyse, run, surprises, remove };
}

export const isReadOnly = ({ unclear, parts }) =>
  !unclear && parts.every(({ effect, redirects }) => effect === 'reads' && redirects.length === 0);
