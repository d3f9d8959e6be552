// npm runs this after it has installed the build tools, except in `npm install --global git+URL`, which is how
// pre-commit installs a hook: there the clone inherits --global, and gets no node_modules.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --prefix=. --include=dev --ignore-scripts --no-audit --no-fund', {
    stdio: 'inherit',
  });
}
await import('../../esbuild.mjs');
