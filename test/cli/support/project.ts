import { spawn, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { DIST } from '../../support/build';

export const CARS = readFileSync('test/fixtures/reference/data/cars.csv', 'utf8');

/** Degree 4 is a warning here. */
export const QUARTIC = `robustlint: 1
data: { path: cars.csv, target: mpg }
features: [horsepower, weight, acceleration, year]
basis:
  - type: polynomial
    degree: 4 # chosen by eye
`;

export const SOUND = 'robustlint: 1\ndata: { path: cars.csv, target: mpg }\nfeatures: [weight, year]\n';

const IMPORTS = `import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
`;
const FIT = `cars = pd.read_csv('cars.csv').dropna()
model = make_pipeline(StandardScaler(), PolynomialFeatures(degree=4), LinearRegression())
model.fit(cars[['horsepower', 'weight', 'acceleration', 'year']], cars['mpg'])
`;
export const SCRIPT = IMPORTS + FIT;

const outputs = [{ output_type: 'stream', name: 'stdout', text: ['kept\n'] }];
const code = (source) => ({ cell_type: 'code', metadata: {}, outputs, source: source.split(/(?<=\n)/) });
const cells = [{ cell_type: 'markdown', metadata: {}, source: ['# Cars'] }, code(IMPORTS), code(FIT)];
export const NOTEBOOK = `${JSON.stringify({ cells, metadata: {}, nbformat: 4, nbformat_minor: 4 }, undefined, 1)}\n`;

/** The basis rule alone, without retraining. */
export const QUICK = ['--verify', 'none', '--select', 'basis-sensitivity'];

export function temporaryFolder() {
  return realpathSync(mkdtempSync(join(tmpdir(), 'robustlint-')));
}

/** A folder to run the command line in, with the cars table. It lasts for the current test. */
export function project(files = {}) {
  return new Project(join(DIST, 'cli.js'), { 'cars.csv': CARS, ...files });
}

class Project {
  readonly folder = temporaryFolder();
  /** Without whatever colour settings the tests themselves run under. */
  readonly env = { PATH: process.env.PATH };

  constructor(
    readonly cli: string,
    files: Record<string, string>,
  ) {
    onTestFinished(() => rmSync(this.folder, { recursive: true }));
    for (const [path, text] of Object.entries(files)) this.write(path, text);
  }

  path(path) {
    return join(this.folder, path);
  }

  write(path, text) {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), text);
  }

  read(path) {
    return readFileSync(this.path(path), 'utf8');
  }

  run(args, { cwd = '.', env = {} } = {}) {
    const options = { cwd: this.path(cwd), env: { ...this.env, ...env }, maxBuffer: 1 << 28 };
    const { status, stdout, stderr } = spawnSync(process.execPath, [this.cli, ...args], options);
    return { status, stdout: String(stdout), stderr: String(stderr) };
  }

  check(...args) {
    return this.run(['check', ...args]);
  }

  json(...args) {
    const { status, stdout } = this.check('--format', 'json', ...args);
    return { status, ...JSON.parse(stdout) };
  }

  start(...args) {
    const child = spawn(process.execPath, [this.cli, ...args], { cwd: this.folder, env: this.env });
    onTestFinished(() => void child.kill());
    return child;
  }
}
