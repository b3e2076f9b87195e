import { createRequire } from 'node:module';
import path from 'node:path';
import { inRoot } from './run.js';

const require = createRequire(import.meta.url);
const isOurs = (file) => file.startsWith(inRoot('src'));

/** `import` of a built-in module reads all its properties, and so loads much of Node that `require` leaves alone. */
export const builtInsByRequire = {
  name: 'built-ins-by-require',
  setup(build) {
    build.onResolve({ filter: /^node:/ }, ({ path: name, importer, kind }) =>
      kind === 'import-statement' && isOurs(importer) ? { path: name, namespace: 'built-in' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'built-in' }, ({ path: name }) => {
      const keys = Object.keys(require(name)).filter((key) => /^[a-z]\w*$/i.test(key));
      const named = keys.map((key) => `const _${key} = /* @__PURE__ */ pick('${key}'); export { _${key} as ${key} };`);
      return {
        contents: `const all = require('${name}'), pick = (key) => all[key]; export default all; ${named.join('')}`,
      };
    });
  },
};

/**
 * esbuild makes a chunk for each set of `import()`s that share code, which cuts what every start needs into dozens of
 * files. With every `import()` of ours made to depend on all of `files`, they come as one.
 */
export const inOneChunk = (files) => ({
  name: 'in-one-chunk',
  setup(build) {
    build.onResolve({ filter: /^\./ }, ({ path: name, importer, resolveDir, kind }) =>
      kind === 'dynamic-import' && isOurs(importer)
        ? { path: path.relative(inRoot(), path.join(resolveDir, name)), namespace: 'later' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'later' }, ({ path: file }) => {
      const quoted = (name) => JSON.stringify(inRoot(name));
      const imports = files.map((each) => `import ${quoted(each)};`);
      return { contents: `${imports.join('')} export * from ${quoted(file)};`, resolveDir: inRoot() };
    });
  },
});
