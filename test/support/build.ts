import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const DIST = fileURLToPath(new URL('../../dist', import.meta.url));

/** Builds dist/ and the kernels before any test. Each project calls it, and the first does the work. */
export default function buildOnce(): void {
  if (process.env.ROBUSTLINT_TESTS_BUILT) return;
  execFileSync(process.execPath, ['esbuild.mjs'], { cwd: `${DIST}/..`, encoding: 'utf8', stdio: 'pipe' });
  process.env.ROBUSTLINT_TESTS_BUILT = 'yes';
}
