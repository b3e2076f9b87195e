import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);

/**
 * The clouds' SDKs use all of Anthropic's, and a file that they shared with the plain client would be loaded whole at
 * every start. So they get its CommonJS twin, and share only its errors, which are told apart by class.
 */
export const cloudsApart = {
  name: 'clouds-apart',
  setup(build) {
    build.onResolve({ filter: /^@anthropic-ai\/sdk(\/|$)/ }, ({ path: name, importer }) =>
      /(bedrock|vertex|foundry)-sdk/.test(importer) ? { path: require.resolve(name) } : undefined,
    );
    const errors = require.resolve('@anthropic-ai/sdk/core/error');
    build.onLoad({ filter: /core[\\/]error\.js$/ }, ({ path: file }) =>
      file === errors ? { contents: "export * from './error.mjs';", resolveDir: path.dirname(file) } : undefined,
    );
  },
};
