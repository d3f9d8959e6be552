import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

/** Gives tests the kernels and Python files as esbuild's loaders give them to the bundles. */
const loaders = {
  name: 'loaders',
  enforce: 'pre',
  load(id) {
    if (id.endsWith('.wasm')) return `export default Buffer.from('${readFileSync(id, 'base64')}', 'base64');`;
    return id.endsWith('.py') ? `export default ${JSON.stringify(readFileSync(id, 'utf8'))};` : undefined;
  },
};

const EDITOR_TESTS = 'test/editor/**/*.test.ts';
const PYTHON_TESTS = 'test/real-python/**/*.test.ts';
/** They install the package, or a browser. */
const INSTALLING_TESTS = ['test/packages/*.test.ts', 'test/dashboard/report.test.ts'];
/** They mock `vscode`, each in its own way, so they cannot share loaded modules. */
const MOCKING_TESTS = ['test/extension/*.test.ts', 'test/dashboard/memory.test.ts'];

export default defineConfig(({ mode }) => ({
  plugins: [loaders],
  test: {
    testTimeout: 120_000,
    hookTimeout: 600_000,
    maxWorkers: '100%',
    globalSetup: 'test/support/build.ts',
    projects: [
      {
        extends: true,
        test: {
          name: 'node',
          include: ['test/**/*.test.ts'],
          exclude: [EDITOR_TESTS, PYTHON_TESTS, ...INSTALLING_TESTS, ...MOCKING_TESTS],
          // Loading the source again for each file takes a quarter of the run, and a small young heap a tenth.
          isolate: false,
          execArgv: ['--min-semi-space-size=64', '--max-semi-space-size=64'],
          provide: { isQuick: mode === 'quick' },
        },
      },
      { extends: true, test: { name: 'mocked', include: MOCKING_TESTS } },
      { extends: true, test: { name: 'installs', include: INSTALLING_TESTS } },
      {
        extends: true,
        test: { name: 'python', include: [PYTHON_TESTS], globalSetup: 'test/real-python/support/setup.ts' },
      },
      {
        // Each file drives a whole editor in a browser, so they run last and one at a time.
        extends: true,
        test: {
          name: 'editor',
          include: [mode === 'bench' ? 'test/editor/*.bench.ts' : EDITOR_TESTS],
          globalSetup: 'test/editor/support/setup.ts',
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 300_000,
          expect: { poll: { timeout: 60_000, interval: 100 } },
        },
      },
    ],
  },
}));
