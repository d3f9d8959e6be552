import { posix } from 'node:path';
import { literal } from '../../table/records';
import { listOf, PyIterator, tuple } from '../values/containers';
import type { Context } from '../values/context';
import { asPath } from '../values/convert';
import { type Call, type Entry, type Library, methodOf, type Methods } from '../values/entry';
import { Constant, Immutable, NONE, PyObject, refuse, type Value } from '../values/value';
import { filesBeneath, openFile, readText } from './files';
import { isAbsolute, joinPaths, ProcessState } from './process';

/** Exactly two slashes begin the name of a server, and Python keeps them. */
function serverMark(path: string): string {
  return /^\/\/[^/]/.test(path) ? '/' : '';
}

function normalised(path: string): string {
  return serverMark(path) + posix.normalize(path).replace(/(?<=.)\/$/, '');
}

function absolute(path: string, context: Context): string {
  const whole = isAbsolute(path) ? path : joinPaths([context.singleton(ProcessState).currentFolder(context), path]);
  return normalised(whole);
}

async function exists(path: string, context: Context): Promise<Constant> {
  // Only files can be asked after, and a name without an extension is more likely a folder's.
  if (!posix.extname(path)) refuse('whether this folder exists is not known');
  for (const uri of context.candidates(path)) {
    const result = await context.sources.text(uri, 0);
    if ('text' in result || !result.absent) return new Constant(true);
  }
  return new Constant(false);
}

function joined({ rest }: Call, ...start: string[]): string {
  return joinPaths([...start, ...rest.map(({ value }) => asPath(value))]);
}

class Path extends Immutable {
  readonly typeName = 'Path';
  readonly path: string;

  constructor(path: string) {
    super();
    const parts = path.split('/').filter((part) => part !== '' && part !== '.');
    this.path = serverMark(path) + (path.startsWith('/') ? '/' : '') + parts.join('/') || '.';
  }

  override text(): string {
    return this.path;
  }

  override sortKey(): Value {
    return tuple(this.path.split('/').map((part) => new Constant(part)));
  }

  override attribute(name: string): Value | undefined {
    const { dir, base, name: stem, ext } = posix.parse(this.path);
    if (name === 'parent') return new Path(dir);
    if (name === 'parents') return tuple(this.parents());
    const part = new Map([
      ['name', base],
      ['stem', stem],
      ['suffix', ext],
    ]).get(name);
    return part === undefined ? methodOf(PATH_METHODS, this, name) : new Constant(part);
  }

  override operate(operator: string, other: Value, reflected: boolean): Value | undefined {
    if (operator !== '/') return undefined;
    return new Path(joinPaths(reflected ? [asPath(other), this.path] : [this.path, asPath(other)]));
  }

  private parents(): Path[] {
    const parent = new Path(posix.dirname(this.path));
    return parent.path === this.path ? [] : [parent, ...parent.parents()];
  }
}

/** `glob` and `rglob`, for a pattern of `*` and `?` within one name. */
function globbing(isRecursive: boolean): Entry<Path> {
  return {
    parameters: 'pattern',
    async run(call, { path }) {
      const { context } = call;
      const given = call.string('pattern');
      const pattern = given.replace(/^\*\*\//, '');
      if (/[/\\[]|\*\*/.test(pattern) || pattern.split('*').length > 4) refuse('this pattern is not understood');
      const source = pattern
        .replace(/[^\w*?]/g, (sign) => literal(sign))
        .replaceAll('?', '[^/]')
        .replaceAll('*', '[^/]*');
      const matcher = new RegExp(`${isRecursive || pattern !== given ? '(^|/)' : '^'}${source}/?$`);
      for (const uri of context.candidates(path)) {
        const listing = await filesBeneath(uri, context);
        if ('fault' in listing && !listing.absent) refuse(`"${path}" cannot be searched`);
        const found = 'paths' in listing ? listing.paths.filter((other) => matcher.test(other)) : [];
        if (found.length === 0) continue;
        const paths = new PyIterator(found.map((other) => new Path(joinPaths([path, other]))));
        // The order is the file system's.
        paths.unordered = found.length > 1;
        return paths;
      }
      return refuse(`nothing in "${path}" matches "${given}"`);
    },
  };
}

const RESOLVE: Entry<Path> = {
  parameters: '~strict',
  run: ({ context }, { path }) => new Path(absolute(path, context)),
};
const EXISTS: Entry<Path> = { parameters: '', run: ({ context }, { path }) => exists(path, context) };

const PATH_METHODS: Methods<Path> = {
  resolve: RESOLVE,
  absolute: RESOLVE,
  glob: globbing(false),
  rglob: globbing(true),
  exists: EXISTS,
  is_file: EXISTS,
  expanduser: { parameters: '', run: (_, path) => path },
  as_posix: { parameters: '', run: (_, { path }) => new Constant(path) },
  joinpath: { parameters: '*parts', run: (call, { path }) => new Path(joined(call, path)) },
  with_name: { parameters: 'name', run: (call, { path }) => new Path(`${posix.dirname(path)}/${call.string('name')}`) },
  with_suffix: {
    parameters: 'suffix',
    run: (call, { path }) => new Path(path.slice(0, path.length - posix.extname(path).length) + call.string('suffix')),
  },
  open: { parameters: 'mode, *, ~encoding, ~newline', run: (call, { path }) => openFile(path, call) },
  read_text: { parameters: '~encoding', run: ({ context }, { path }) => readText(path, context) },
};

/** `sys.path`. Only what is added to it matters. */
class ImportPath extends PyObject {
  readonly typeName = 'sys.path';

  override spoil(): void {
    // A folder too many on the path does no harm, and one too few leaves a module unknown.
  }

  override attribute(name: string): Value | undefined {
    const add = (parameters: string): Entry<ImportPath> => ({
      parameters,
      run(call) {
        call.context.singleton(ProcessState).importPath.push(asPath(call.value('path')));
        return NONE;
      },
    });
    return methodOf({ append: add('path'), insert: add('~index, path') }, this, name);
  }

  override operate(operator: string): Value | undefined {
    return operator === 'in' ? new Constant(false) : undefined;
  }
}

function onPath(run: (path: string, context: Context) => string | string[]): Entry {
  return {
    parameters: 'path',
    run(call) {
      const result = run(asPath(call.value('path')), call.context);
      return typeof result === 'string' ? new Constant(result) : tuple(listOf(result).items);
    },
  };
}

function split(path: string): [string, string] {
  const cut = path.lastIndexOf('/') + 1;
  return [path.slice(0, cut).replace(/(?<=.)\/$/, ''), path.slice(cut)];
}

export const PATHS: Library = {
  'os.path.join': { parameters: '*parts', run: (call) => new Constant(joined(call)) },
  'os.path.dirname': onPath((path) => split(path)[0]),
  'os.path.basename': onPath((path) => split(path)[1]),
  'os.path.split': onPath(split),
  'os.path.splitext': onPath((path) => [path.slice(0, path.length - posix.extname(path).length), posix.extname(path)]),
  'os.path.abspath': onPath(absolute),
  'os.path.realpath': 'os.path.abspath',
  'os.path.normpath': onPath(normalised),
  'os.path.expanduser': 'os.fspath',
  'os.path.exists': { parameters: 'path', run: (call) => exists(asPath(call.value('path')), call.context) },
  'os.path.isfile': 'os.path.exists',
  'os.path.sep': 'os.sep',
  'os.path.pardir': 'os.pardir',
  'os.fspath': onPath((path) => path),
  'os.sep': new Constant('/'),
  'os.pardir': new Constant('..'),
  'os.curdir': new Constant('.'),
  'os.getcwd': { parameters: '', run: ({ context }) => new Constant(absolute('.', context)) },
  'os.chdir': {
    parameters: 'path',
    run(call) {
      const state = call.context.singleton(ProcessState);
      call.context.mutate(state);
      state.changeFolder(asPath(call.value('path')));
      return NONE;
    },
    otherwise(cause, { context }) {
      context.singleton(ProcessState).spoil(cause);
      return NONE;
    },
  },
  'sys.path': new ImportPath(),
  'pathlib.Path': { parameters: '*parts', run: (call) => new Path(joined(call)) },
  'pathlib.Path.cwd': { parameters: '', run: ({ context }) => new Path(absolute('.', context)) },
  'pathlib.PurePath': 'pathlib.Path',
  'pathlib.PosixPath': 'pathlib.Path',
};
