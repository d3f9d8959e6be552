// Builds the bundles: node esbuild.mjs [--out FOLDER] [BUNDLE ...]
// With no bundle named it builds them all, with the JSON Schemas and the third-party notices.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { buildKernels } from './src/build/kernels.mjs';
import { writeNotices } from './src/build/notices.mjs';
import { writeSchemas } from './src/build/schemas.mjs';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { out: { type: 'string', default: 'dist' } },
});
const outdir = resolve(values.out);

const NODE = { platform: 'node', target: 'node20', mainFields: ['module', 'main'], loader: { '.wasm': 'binary' } };
const BUNDLES = {
  // esbuild makes a file with this first line executable.
  cli: { ...NODE, entry: 'src/cli/main.ts', banner: { js: '#!/usr/bin/env node' } },
  thread: { ...NODE, entry: 'src/host/thread.ts' },
  worker: { ...NODE, entry: 'src/worker/main.ts' },
  extension: { ...NODE, entry: 'src/extension/main.ts', external: ['vscode'] },
  webview: { platform: 'browser', target: 'es2022', entry: 'webview/main.ts' },
};

async function bundle(name) {
  if (!Object.hasOwn(BUNDLES, name))
    throw new Error(`The bundles are ${Object.keys(BUNDLES).join(', ')}, not ${name}.`);
  const { entry, ...options } = BUNDLES[name];
  const common = { outdir, bundle: true, minify: true, metafile: true, legalComments: 'none' };
  return (await build({ entryPoints: { [name]: entry }, ...common, ...options })).metafile;
}

await buildKernels();
if (positionals.length > 0) await Promise.all(positionals.map(bundle));
else {
  const metafiles = await Promise.all(Object.keys(BUNDLES).map(bundle));
  writeNotices(metafiles, outdir);
  await writeSchemas(NODE, outdir);
}
