import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const folder = (...names) => ({
  regex: `^(\\.\\./)+(src/)?(${names.join('|')})(/|$)`,
  message: 'See the layers in docs/architecture.md.',
});
const typesOnly = (pattern) => ({ ...pattern, allowTypeImports: true });
const editorApi = { regex: '^vscode$', message: 'Only src/hosts/vscode talks to VS Code.' };
const modelSdk = typesOnly({ regex: '^@anthropic-ai/', message: 'Only src/agent/model calls the model.' });
const machine = {
  regex: '^(node:)?(fs|child_process)(/|$)',
  message: 'The core reaches the machine through src/workspace.',
};
const node = { regex: '^node:', message: 'This code also runs in a browser.' };
const toolkit = { regex: '^@vscode/webview-ui-toolkit', message: 'Use webview/controls.tsx.' };
const unawaitedProperty = {
  selector: "ExpressionStatement > CallExpression[callee.object.name='fc']",
  message: 'Await it, or the test passes before the property has run.',
};

const layer = (files, ...patterns) => ({
  files: [files],
  ignores: ['**/*.js'],
  rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
});
const panelMayNotImport = [
  editorApi,
  modelSdk,
  node,
  { regex: '/src/(?!protocol/)', message: 'The panel knows only the protocol.' },
];

export default defineConfig(
  { ignores: ['dist', '.cache', '.vscode-test'] },
  js.configs.recommended,
  { files: ['scripts/**', 'test/**', '*.js'], languageOptions: { globals: globals.node } },
  {
    files: ['test/**/*.ts'],
    extends: [typescript.configs.recommended],
    rules: { 'no-restricted-syntax': ['error', unawaitedProperty] },
  },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  layer('src/**', editorApi, modelSdk),
  layer('src/hosts/vscode/**', modelSdk, typesOnly(folder('tools'))),
  layer('src/agent/**', editorApi, modelSdk, machine, folder('hosts', 'compose')),
  layer('src/agent/model/**', editorApi, machine, folder('hosts', 'compose')),
  layer('src/tools/**', editorApi, modelSdk, folder('agent', 'hosts', 'compose')),
  layer('src/context/**', editorApi, modelSdk, folder('agent', 'hosts', 'tools', 'compose')),
  layer('src/workspace/**', editorApi, modelSdk, folder('agent', 'hosts', 'tools', 'context', 'compose')),
  layer('src/store/**', editorApi, modelSdk, folder('agent', 'hosts', 'tools', 'context', 'workspace', 'compose')),
  layer('src/protocol/**', editorApi, modelSdk, node, { regex: '^\\.\\./', message: 'The protocol stands alone.' }),
  layer('webview/**', ...panelMayNotImport, toolkit),
  layer('webview/controls.tsx', ...panelMayNotImport),
);
