import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { SlowFirst } from './test/support/sequencer.ts';

const source = (path) => fileURLToPath(new URL(path, import.meta.url));

const suite = (name, include, options) => ({ extends: true, test: { name, include, ...options } });

export default defineConfig({
  resolve: {
    alias: [
      { find: /^heddle$/, replacement: source('src/index.ts') },
      { find: /^heddle\/builder$/, replacement: source('src/builder.ts') },
      { find: /^heddle\/formats$/, replacement: source('src/formats.ts') },
      { find: /^heddle\/table$/, replacement: source('domains/table/index.ts') },
      { find: /^heddle\/testing$/, replacement: source('src/testing.ts') },
    ],
  },
  test: {
    // Importing a module registers nothing, so files can share a worker and its loaded libraries.
    isolate: false,
    // Many tests wait on a child process, so no core needs to be kept free.
    maxWorkers: '100%',
    // A larger nursery, so that less time goes to collecting garbage.
    execArgv: ['--min-semi-space-size=64', '--max-semi-space-size=64'],
    sequence: { sequencer: SlowFirst },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    setupFiles: ['test/support/setup.ts'],
    reporters: ['default', './test/support/tally-reporter.ts'],
    projects: [
      suite('unit', ['test/**/*.test.ts'], { exclude: ['test/reference/**', 'test/integration/**'] }),
      suite('reference', ['test/reference/**/*.test.ts']),
      suite('integration', ['test/integration/**/*.test.ts'], { testTimeout: 300_000, hookTimeout: 300_000 }),
    ],
  },
});
