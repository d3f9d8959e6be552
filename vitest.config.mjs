import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

/** Gives tests the kernels as esbuild's binary loader gives them to the bundles. */
const wasmAsBytes = {
  name: 'wasm-as-bytes',
  enforce: 'pre',
  load: (id) =>
    id.endsWith('.wasm') ? `export default Buffer.from('${readFileSync(id, 'base64')}', 'base64');` : undefined,
};

export default defineConfig({
  plugins: [wasmAsBytes],
  test: { include: ['test/**/*.test.ts'], testTimeout: 120_000, hookTimeout: 600_000 },
});
