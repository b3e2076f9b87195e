import { defineConfig } from 'vitest/config';
import { FOR_NODE } from './scripts/lib/build-options.js';

export default defineConfig({
  test: {
    projects: [
      {
        define: FOR_NODE.define,
        test: {
          name: 'core',
          include: ['test/core/**/*.test.ts'],
          setupFiles: ['test/support/isolate.ts'],
          testTimeout: 30_000,
        },
      },
      {
        test: {
          name: 'panel',
          include: ['test/panel/**/*.test.ts'],
          setupFiles: ['test/support/isolate.ts'],
          sequence: { groupOrder: 1 },
          testTimeout: 90_000,
          hookTimeout: 60_000,
        },
      },
      {
        // npm needs the developer's own registry settings, so here only Redline itself gets a scratch HOME.
        test: {
          name: 'package',
          include: ['test/package/**/*.test.ts'],
          sequence: { groupOrder: 3 },
          testTimeout: 120_000,
          hookTimeout: 600_000,
        },
      },
      {
        test: {
          name: 'editor',
          include: ['test/editor/**/*.test.ts'],
          setupFiles: ['test/support/isolate.ts'],
          globalSetup: ['test/editor/driver/global-setup.ts'],
          fileParallelism: false,
          // After the other projects, so that an editor has the machine to itself.
          sequence: { groupOrder: 2 },
          // The workbench itself now and then drops a click or a file event.
          retry: process.env.CI ? 1 : 0,
          testTimeout: 180_000,
          hookTimeout: 60_000,
        },
      },
    ],
  },
});
