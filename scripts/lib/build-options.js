import fs from 'node:fs';
import { inRoot } from './run.js';

const { version } = JSON.parse(fs.readFileSync(inRoot('package.json'), 'utf8'));

const pages = fs.readdirSync(inRoot('docs')).filter((name) => name.endsWith('.md'));
const manual = Object.fromEntries(
  pages.map((name) => [name.slice(0, -3), fs.readFileSync(inRoot('docs', name), 'utf8')]),
);

/** The command and the SDK run on the user's Node; the extension runs on the one inside VS Code. */
export const TARGETS = { standalone: 'node26', editor: 'node22' };

/** How esbuild bundles Redline's source for Node. */
export const FOR_NODE = {
  platform: 'node',
  mainFields: ['module', 'main'],
  external: ['vscode', '@vscode/ripgrep'],
  define: { REDLINE_VERSION: JSON.stringify(version), REDLINE_MANUAL: JSON.stringify(JSON.stringify(manual)) },
};
