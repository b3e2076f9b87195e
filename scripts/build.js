// Builds the command, the extension and the panel into dist/.
import fs from 'node:fs';
import { FOR_NODE } from './lib/build-options.js';
import { cloudsApart } from './lib/cloud-sdk.js';
import { licencesOf } from './lib/licences.js';
import { builtInsByRequire, inOneChunk } from './lib/quick-start.js';
import { ensureDependencies } from './lib/run.js';

ensureDependencies();
const { build } = await import('esbuild');

const shared = {
  bundle: true,
  metafile: true,
  minify: true,
  sourcemap: 'linked',
  format: 'esm',
  splitting: true,
  logLevel: 'warning',
};

// Splitting makes each `import()` a file of its own, which is neither read nor parsed before its first use.
const forNode = { ...shared, ...FOR_NODE, plugins: [cloudsApart, builtInsByRequire] };

// It lies beside the chunk that starts it.
const imageWorker = 'src/tools/media/image-worker.js';

const SDK = 'src/hosts/sdk/index.ts';

async function writeDeclarations() {
  const { default: typescript } = await import('typescript');
  fs.writeFileSync('dist/sdk.d.ts', typescript.transpileDeclaration(fs.readFileSync(SDK, 'utf8'), {}).outputText);
}

fs.rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...forNode,
    entryPoints: { cli: 'src/hosts/terminal/cli.ts', sdk: SDK, 'cli/image-worker': imageWorker },
    outdir: 'dist',
    plugins: [...forNode.plugins, inOneChunk(['src/hosts/terminal/headless', 'src/agent/model/anthropic'])],
    chunkNames: 'cli/[name]-[hash]',
  }),
  build({
    ...forNode,
    entryPoints: { extension: 'src/hosts/vscode/extension.ts', 'image-worker': imageWorker },
    outdir: 'dist/extension',
  }),
  build({
    ...shared,
    entryPoints: { panel: 'webview/main.tsx', browser: 'webview/browser/main.ts' },
    outdir: 'dist/webview',
    target: ['chrome123', 'safari17.5', 'firefox120'],
    loader: { '.ttf': 'file' },
  }),
]);
// Only the npm package needs them, and the compiler is slow to load.
if (process.argv.includes('--declarations')) await writeDeclarations();
fs.writeFileSync('dist/licences.txt', licencesOf(results));
fs.chmodSync('dist/cli.js', 0o755);
