// The scripts share the tests' fake and driver. Node's own type stripping takes neither parameter properties nor
// imports without an ending.
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { inRoot } from './run.js';

/** Bundles a module into .cache, and returns the bundle's path. */
export async function bundle(file, options = { packages: 'external' }) {
  // Two folders deep, like scripts/lib, so that a bundled run.js still finds the root.
  const outfile = inRoot('.cache/bundles', `${file.replace(/\W+/g, '-')}.mjs`);
  await build({
    entryPoints: [inRoot(file)],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    sourcemap: 'inline',
    logLevel: 'warning',
    ...options,
  });
  return outfile;
}

export async function importTypeScript(file) {
  return import(pathToFileURL(await bundle(file)).href);
}
