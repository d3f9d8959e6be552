import { readdirSync, statSync } from 'node:fs';

const FOLDER = 'src/linalg/assembly';
const BINARY = 'src/linalg/kernels.wasm';
// Warning 112 is about vectors that cross to JavaScript, but it also fires for helpers that one file exports to another.
const FLAGS = ['-O3', '--noAssert', '--runtime', 'stub', '--enable', 'simd', '--disableWarning', '112'];

function changedAt(path) {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** Compiles the AssemblyScript kernels, unless the binary is newer than their source and these flags. */
export async function buildKernels() {
  const inputs = [...readdirSync(FOLDER).map((name) => `${FOLDER}/${name}`), new URL(import.meta.url)];
  if (inputs.every((input) => changedAt(input) < changedAt(BINARY))) return;
  const { main } = await import('assemblyscript/asc');
  const { error } = await main([`${FOLDER}/kernels.ts`, '--outFile', BINARY, ...FLAGS], { stderr: process.stderr });
  if (error) throw error;
}
