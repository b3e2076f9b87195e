import fs from 'node:fs';
import { inRoot } from './run.js';

const { version } = JSON.parse(fs.readFileSync(inRoot('package.json'), 'utf8'));

/** How esbuild bundles Redline's source for Node. */
export const FOR_NODE = {
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['vscode', '@vscode/ripgrep'],
  define: { REDLINE_VERSION: JSON.stringify(version) },
  // Some bundled libraries are CommonJS and expect these.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url), __filename = import.meta.filename;",
  },
};
