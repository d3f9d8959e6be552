// Measures whether warnings are true; see precision.py.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI, python, WORK } from './python.mjs';

const program = python('precision', ['numpy', 'pandas', 'scikit-learn', 'statsmodels', 'vega_datasets']);
const script = join(import.meta.dirname, 'precision.py');
execFileSync(program, ['-B', script, join(WORK, 'precision'), process.execPath, CLI], { stdio: 'inherit' });
