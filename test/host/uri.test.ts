import { posix, win32 } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Paths } from '../../src/host/uri';
import { ProcessState } from '../../src/python/stdlib/process';

describe('on Windows', () => {
  const disk = ['C:\\Users', 'C:\\Users\\Ünal', 'C:\\Users\\Ünal\\Cars.csv'];
  const paths = new Paths(win32, (file) => {
    if (file.toLowerCase() === 'c:\\users\\link') return 'D:\\Elsewhere';
    const stored = disk.find((path) => path.toLowerCase() === file.toLowerCase());
    if (!stored) throw new Error('ENOENT');
    return stored;
  });
  const cars = 'file:///c:/Users/%C3%9Cnal/Cars.csv';

  test.each(['C:\\Users\\Ünal\\Cars.csv', 'c:/users/ünal/CARS.CSV', 'C:\\Users\\x\\..\\Ünal\\.\\cars.csv'])(
    '%s has the one spelling',
    (path) => expect(paths.toUri(path)).toBe(cars),
  );

  test("VS Code's spelling leads to it too", () => {
    expect(paths.toUri(paths.toPath('file:///c%3A/Users/%C3%9Cnal/Cars.csv'))).toBe(cars);
  });

  test('an absent file and a link keep their own names', () => {
    expect(paths.toUri('C:\\USERS\\New #1.csv')).toBe('file:///c:/Users/New%20%231.csv');
    expect(paths.toUri('C:\\users\\link')).toBe('file:///c:/Users/link');
  });

  test.each([
    ['..\\Ünal/cars.csv', cars],
    ['D:\\data\\a.csv', 'file:///d:/data/a.csv'],
    ['\\a.csv', 'file:///c:/a.csv'],
    ['\\\\server\\share\\a.csv', 'file://server/share/a.csv'],
  ])('%s resolves', (written, uri) => {
    expect(paths.resolve('file:///c:/Users/models/a.model.yaml', written)).toBe(uri);
  });

  test.each(['server', 'wsl$', 'wsl.localhost', 'localhost', 'files@ssl@443', 'my server', '1234', '10.0.0.1', 'büro'])(
    'a share on %s survives the round trip, and holds its own files',
    (server) => {
      const share = `\\\\${server}\\team\\`;
      const uri = paths.toUri(`${share}50% #1\\a.model.yaml`);
      expect(paths.toPath(uri)).toBe(`${share}50% #1\\a.model.yaml`);
      expect(paths.toUri(`\\\\?\\UNC\\${server.toUpperCase()}\\team\\50% #1\\a.model.yaml`)).toBe(uri);
      expect(paths.toPath(paths.resolve(uri, '../../a.csv'))).toBe(`${share}a.csv`);
      expect(paths.displayPath(uri, paths.toUri(share))).toBe('50% #1/a.model.yaml');
      expect(paths.toUri(ProcessState.pathOf(uri))).toBe(uri);
    },
  );

  test('paths are shown with forward slashes', () => {
    expect(paths.displayPath(cars, 'C:\\USERS')).toBe('Ünal/Cars.csv');
    expect(paths.displayPath('file:///d:/a.csv', 'C:\\Users')).toBe('d:/a.csv');
  });

  test.each([
    ['c:\\WORK\\a.csv', true],
    ['C:\\work\\..data\\a.csv', true],
    ['C:\\work2\\a.csv', false],
    ['D:\\work\\a.csv', false],
    ['\\\\server\\work\\a.csv', false],
  ])('C:\\work contains %s: %s', (file, inside) => expect(paths.contains('C:\\work', file)).toBe(inside));
});

describe('elsewhere', () => {
  const paths = new Paths(posix);

  test('odd names survive the round trip', () => {
    expect(paths.toPath(paths.toUri('/a b/50% #1?.csv'))).toBe('/a b/50% #1?.csv');
  });

  test('a path written on Windows resolves, from a file or a folder', () => {
    expect(paths.resolve('file:///p/a.model.yaml', 'data\\a.csv')).toBe('file:///p/data/a.csv');
    expect(paths.resolve(paths.toUri('/p/q/'), 'a.csv')).toBe('file:///p/q/a.csv');
  });

  test('letter case matters', () => expect(paths.contains('/work', '/Work/a.csv')).toBe(false));
});
