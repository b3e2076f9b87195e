// Builds the command, the extension and the panel into dist/.
import fs from 'node:fs';
import { TARGETS } from './lib/build-options.js';
import { licencesOf } from './lib/licences.js';
import { ensureDependencies } from './lib/run.js';

ensureDependencies();
const [{ build }, { bundleForNode }] = await Promise.all([import('esbuild'), import('./lib/node-bundle.js')]);

const SDK = 'src/hosts/sdk/index.ts';

async function writeDeclarations() {
  const { default: typescript } = await import('typescript');
  fs.writeFileSync('dist/sdk.d.ts', typescript.transpileDeclaration(fs.readFileSync(SDK, 'utf8'), {}).outputText);
}

fs.rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  bundleForNode({
    outdir: 'dist/cli',
    target: TARGETS.standalone,
    launchers: { 'dist/cli.js': 'src/hosts/terminal/cli.ts' },
    libraries: { 'dist/sdk.js': SDK },
    together: ['src/hosts/terminal/headless'],
  }),
  bundleForNode({
    outdir: 'dist/extension',
    target: TARGETS.editor,
    launchers: { 'dist/extension/extension.cjs': 'src/hosts/vscode/extension.ts' },
    together: ['src/compose'],
  }),
  build({
    entryPoints: { panel: 'webview/main.tsx', browser: 'webview/browser/main.ts' },
    outdir: 'dist/webview',
    bundle: true,
    metafile: true,
    minify: true,
    sourcemap: 'linked',
    format: 'esm',
    splitting: true,
    target: ['chrome123', 'safari17.5', 'firefox120'],
    loader: { '.ttf': 'file' },
    logLevel: 'warning',
  }),
]);
// Only the npm package needs them, and the compiler is slow to load.
if (process.argv.includes('--declarations')) await writeDeclarations();
fs.writeFileSync('dist/package.json', JSON.stringify({ type: 'commonjs' }));
fs.writeFileSync('dist/licences.txt', licencesOf(results));
fs.chmodSync('dist/cli.js', 0o755);
