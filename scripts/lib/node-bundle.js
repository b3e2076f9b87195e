import fs from 'node:fs';
import path from 'node:path';
import { build, transform } from 'esbuild';
import { FOR_NODE } from './build-options.js';
import { cloudsApart } from './cloud-sdk.js';
import { builtInsByRequire, inOneChunk } from './quick-start.js';
import { inRoot } from './run.js';

const IMAGE_WORKER = 'src/tools/media/image-worker.js';

const shared = { ...FOR_NODE, bundle: true, minify: true, logLevel: 'warning' };

/**
 * Makes each `import()` a CommonJS file of its own in `outdir`, which is neither read nor parsed before its first use.
 * `launchers` and `libraries` map each file to make to the module that it stands for; only a launcher keeps a code
 * cache. `together` is what every start needs.
 */
export async function bundleForNode({ outdir, target, launchers, libraries = {}, together }) {
  const result = await build({
    ...shared,
    entryPoints: [...Object.values({ ...launchers, ...libraries }), IMAGE_WORKER],
    outdir,
    target,
    entryNames: '[name]-[hash]',
    plugins: [cloudsApart, builtInsByRequire, inOneChunk(together)],
    // esbuild splits only ES modules, and V8 can cache the functions that have run only for scripts.
    format: 'esm',
    splitting: true,
    sourcemap: 'inline',
    metafile: true,
    write: false,
  });
  const outputOf = (source) =>
    Object.entries(result.metafile.outputs).find(([, { entryPoint }]) => entryPoint === source)[0];
  const worker = path.resolve(outputOf(IMAGE_WORKER));
  fs.mkdirSync(outdir, { recursive: true });
  await Promise.all([
    ...result.outputFiles.map(({ path: file, text }) =>
      writeAsScript(file === worker ? path.join(outdir, 'image-worker.js') : file, text, target),
    ),
    ...Object.entries(launchers).map(([file, source]) =>
      writeLauncher(file, outputOf(source), result.metafile, target),
    ),
  ]);
  for (const [file, source] of Object.entries(libraries))
    fs.writeFileSync(file, `module.exports = require(${quotedPath(file, outputOf(source))});\n`);
  return result;
}

async function writeAsScript(file, text, target) {
  const { code, map } = await transform(text, {
    format: 'cjs',
    platform: 'node',
    target,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': '__dirname' },
    minify: true,
    sourcemap: true,
    logLevel: 'warning',
  });
  fs.writeFileSync(file, `${code}//# sourceMappingURL=${path.basename(file)}.map\n`);
  fs.writeFileSync(`${file}.map`, map);
}

function quotedPath(from, to) {
  return JSON.stringify(`./${path.relative(path.dirname(from), to).replaceAll('\\', '/')}`);
}

function writeLauncher(outfile, chunk, metafile, target) {
  const names = metafile.outputs[chunk].exports.join();
  const contents = `import path from 'node:path';
    import { loadChunk } from './src/store/code-cache';
    export const { ${names} } = loadChunk(path.join(__dirname, ${quotedPath(outfile, chunk)}), module.require.bind(module));`;
  return build({
    ...shared,
    stdin: { contents, resolveDir: inRoot() },
    outfile,
    target,
    format: 'cjs',
    plugins: [builtInsByRequire],
    banner: outfile.endsWith('cli.js') ? { js: '#!/usr/bin/env node' } : {},
  });
}
