// Builds the bundles: node esbuild.mjs [--out FOLDER] [BUNDLE ...]
import { existsSync, statSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: 'string', default: 'dist' } },
});

const NODE = { platform: 'node', target: 'node20', mainFields: ['module', 'main'], loader: { '.wasm': 'binary' } };
const BUNDLES = {
  cli: { ...NODE, entry: 'src/cli/main.ts', banner: { js: '#!/usr/bin/env node' } },
  thread: { ...NODE, entry: 'src/host/thread.ts' },
  worker: { ...NODE, entry: 'src/worker/main.ts' },
  extension: { ...NODE, entry: 'src/extension/main.ts', external: ['vscode'] },
  webview: { platform: 'browser', target: 'es2022', entry: 'webview/main.ts' },
};

async function buildKernels() {
  const [source, binary] = ['src/linalg/assembly/kernels.ts', 'src/linalg/kernels.wasm'];
  if (existsSync(binary) && statSync(binary).mtimeMs > statSync(source).mtimeMs) return;
  const { main } = await import('assemblyscript/asc');
  const flags = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd'];
  const { error } = await main([source, '--outFile', binary, ...flags], { stderr: process.stderr });
  if (error) throw error;
}

function bundle(name) {
  const { entry, ...options } = BUNDLES[name];
  return build({ entryPoints: { [name]: entry }, outdir: values.out, bundle: true, minify: true, ...options });
}

await buildKernels();
await Promise.all((positionals.length > 0 ? positionals : Object.keys(BUNDLES)).map(bundle));
