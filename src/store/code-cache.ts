// Node's own compile cache holds only a file's top level, and is one setting for all of an editor's extensions.
// This one is saved at exit, so it holds every function that has run.
import fs from 'node:fs';
import path from 'node:path';
import vm from 'node:vm';
import { crc32 } from 'node:zlib';
import { redlineHomeIn } from './home';
import { replaceFile } from './safe-write';

const LEAST_CACHED_CHARACTERS = 20_000;
/** By how much a cache must have grown to be written again. */
const GROWTH = 1.05;
const CHECKSUM_BYTES = 4;
const KEPT_MS = 30 * 24 * 3600_000;

type Require = (name: string) => unknown;
type Chunk = (module: object, require: Require, __filename: string, __dirname: string) => void;

const modules = new Map<string, { exports: unknown }>();
const cached: { script: vm.Script; file: string; size: number }[] = [];

/** Runs one of the build's CommonJS files. Each has a hash of its content in its name, which keys its cache. */
export function loadChunk(file: string, requireOutside: Require): unknown {
  const known = modules.get(file);
  if (known) return known.exports;
  const folder = path.dirname(file);
  const requireBeside: Require = (name) =>
    name.startsWith('.') ? loadChunk(path.join(folder, name), requireOutside) : requireOutside(name);
  const module = { exports: {} };
  (compile(file).runInThisContext() as Chunk)(module, requireBeside, file, folder);
  modules.set(file, module);
  return module.exports;
}

function compile(filename: string): vm.Script {
  const source = `(function(module,require,__filename,__dirname){${fs.readFileSync(filename, 'utf8')}\n})`;
  if (source.length < LEAST_CACHED_CHARACTERS) return new vm.Script(source, { filename });
  const file = path.join(redlineHomeIn(process.env), 'cache', `${path.basename(filename)}-${process.versions.v8}`);
  const cachedData = wherePossible(() => intact(fs.readFileSync(file)));
  const script = new vm.Script(source, { filename, cachedData });
  if (cached.length === 0) process.once('exit', () => wherePossible(save));
  cached.push({ script, file, size: script.cachedDataRejected ? 0 : (cachedData?.length ?? 0) });
  return script;
}

function save(): void {
  for (const { script, file, size } of cached) {
    const data = script.createCachedData();
    if (data.length < size * GROWTH) continue;
    const folder = path.dirname(file);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    replaceFile(file, Buffer.concat([data, checksumOf(data)]), 0o600);
    for (const other of fs.readdirSync(folder).map((name) => path.join(folder, name)))
      if (fs.statSync(other).mtimeMs < Date.now() - KEPT_MS) fs.rmSync(other);
  }
}

/** V8 checks only the header. Damage further on would crash every start, and the editor's other extensions with it. */
function intact(saved: Buffer): Buffer | undefined {
  const data = saved.subarray(0, -CHECKSUM_BYTES);
  return checksumOf(data).equals(saved.subarray(-CHECKSUM_BYTES)) ? data : undefined;
}

function checksumOf(data: Buffer): Buffer {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(data));
  return checksum;
}

/** Without its cache, code only starts more slowly. */
function wherePossible<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
