import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Scan } from '../../src/host/scan';
import { folderWith } from './folder';

const FOLDERS = ['', 'a/', 'a/out/', 'a/out/deep/', 'out/', 'odd [1]/', 'odd [1]/out/', 'coverage/', 'linked/', '.../'];
const SCRIPTS = FOLDERS.flatMap((folder) => ['x.py', 'old.py', 'top.py'].map((name) => folder + name));
const empty = (names) => Object.fromEntries(names.map((name) => [name, '']));

test('leaves out exactly what git ignores, whether it walks or is asked about a file', () => {
  const { path } = folderWith({
    ...empty(SCRIPTS),
    '.gitignore': '\ufeffout/\r\nold.py\r\n/top.py\r\n[z-a\r\n',
    'a/.gitignore': '!out/\n',
    'odd [1]/.gitignore': '!old.py\n!out/\n/x.py\n',
    'coverage/.gitignore': '*\n!x.py\n',
    patterns: '*\n',
  });
  symlinkSync('../patterns', path('linked/.gitignore'));
  const git = (...args) => execFileSync('git', args, { cwd: path('.'), encoding: 'utf8', stdio: 'pipe' });
  git('init');
  const listed = git('ls-files', '-z', '--others', '--exclude-per-directory=.gitignore', '*.py');
  const expected = listed.split('\0').filter(Boolean).map(path).sort();

  expect(new Scan(path('.')).paths().sort()).toEqual(expected);
  const asked = new Scan(path('.'));
  expect(
    SCRIPTS.map(path)
      .filter((file) => asked.includes(file))
      .sort(),
  ).toEqual(expected);
  expect(new Scan(path('a')).paths().sort()).toEqual(expected.filter((file) => file.startsWith(path('a/'))));
});

test('includes nothing in an environment, behind a link to a folder, or outside', () => {
  const { path } = folderWith(empty(['in/env/pyvenv.cfg', 'in/env/bin/x.py', 'in/venv/x.py', 'out/x.py']));
  symlinkSync('../out', path('in/link'));
  const scan = new Scan(path('in'));
  expect(
    ['in/env/bin/x.py', 'in/venv/x.py', 'in/link/x.py', 'out/x.py'].filter((name) => scan.includes(path(name))),
  ).toEqual(['in/venv/x.py']);
});
