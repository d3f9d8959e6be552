import { ProcessState } from '../stdlib/process';
import type { Context } from '../values/context';
import { Constant, Immutable, Refusal, Unknown, type Value } from '../values/value';
import { attributeOf } from './access';
import { foreign, isPublished } from './foreign';
import { LibraryModule } from './modules';
import { parse } from './parse';
import { Scope } from './scope';
import { type Site, TEXT_LIMIT } from './site';
import { runBlock } from './statements';
import type { StatementOf } from './syntax';

/** A module or package of the workspace. A folder without `__init__.py` has no scope. */
class WorkspaceModule extends Immutable {
  readonly typeName = 'module';

  constructor(
    /** Its path without `.py`, relative to the file `from`. */
    private readonly path: string,
    private readonly from: string,
    private readonly site: Site,
    readonly scope?: Scope,
  ) {
    super();
  }

  override isHarmless(): boolean {
    return false;
  }

  override async attribute(name: string): Promise<Value | undefined> {
    return this.scope?.names.get(name) ?? (await load(`${this.path}/${name}`, this.from, this.site));
  }

  override setAttribute(name: string, value: Value): void {
    if (this.scope) this.site.machine.bind(this.scope, name, value);
  }
}

export function moduleScope(uri: string, name: string): Scope {
  const scope = new Scope(uri);
  scope.names.set('__name__', new Constant(name));
  if (uri.endsWith('.py')) scope.names.set('__file__', new Constant(ProcessState.pathOf(uri)));
  return scope;
}

async function load(path: string, from: string, site: Site): Promise<Value | undefined> {
  const { machine, sources } = site;
  for (const file of [`${path}/__init__.py`, `${path}.py`]) {
    const uri = sources.resolve(from, file);
    const loaded = machine.modules.loaded.get(uri);
    if (loaded) return new WorkspaceModule(path, from, site, loaded);
    const result = await sources.text(uri, TEXT_LIMIT);
    if (!('text' in result)) continue;
    machine.texts.push({ uri, text: result.text });
    machine.spend(result.text.length);
    const program = parse({ text: result.text, place: (start, end) => ({ uri, start, end }) });
    if (program.fault) return site.unknown(`the module ${file.replace(/^.*\/(?!__)/, '')} is not valid Python`);
    const scope = moduleScope(uri, path.replace(/^.*\//, ''));
    machine.modules.loaded.set(uri, scope);
    await runBlock(program.body, site.within(scope), {});
    return new WorkspaceModule(path, from, site, scope);
  }
  return undefined;
}

/** The folders that Python would search, and those that projects are usually run or installed from. */
function searchPath(context: Context): [from: string, folder: string][] {
  const root = `${context.sources.root(context.script)}_`;
  const added = context.singleton(ProcessState).importPath;
  const folders = [context.script, root].flatMap((from) =>
    [...added, '.'].map((folder): [string, string] => [from, folder]),
  );
  return [...folders, [root, 'src']];
}

/** The module, and for `import a.b` the package `a`. */
async function importModule(name: string, level: number, site: Site, member?: string): Promise<[Value, Value]> {
  const { modules } = site.machine;
  const [top] = name.split('.');
  const published = (): [Value, Value] => [modules.resolve(name, site.location), modules.resolve(top, site.location)];
  if (level === 0 && (modules.find(top) ?? isPublished(top))) return published();
  const folders = level > 0 ? [[site.scope.uri, `.${'/..'.repeat(level - 1)}`]] : searchPath(site);
  for (const [from, folder] of folders) {
    // A package runs before its modules. A folder without `__init__.py` counts only if it holds what is wanted.
    const parts = name === '' ? ['.'] : name.split('.');
    const paths = parts.map((_, depth) => [folder, ...parts.slice(0, depth + 1)].join('/'));
    const found: (Value | undefined)[] = [];
    for (const path of paths) found.push(await load(path, from, site));
    const moduleAt = (depth: number) => found[depth] ?? new WorkspaceModule(paths[depth], from, site);
    const last = paths.length - 1;
    if (found[last] ?? (member && (await load(`${paths[last]}/${member}`, from, site))))
      return [moduleAt(last), moduleAt(0)];
  }
  const unknown = foreign('.'.repeat(level) + name, site.location);
  return level > 0 ? [unknown, unknown] : published();
}

function importAll(module: Value, { machine, scope, location }: Site): void {
  if (module instanceof WorkspaceModule) {
    for (const [name, value] of module.scope?.names ?? []) if (!name.startsWith('_')) machine.bind(scope, name, value);
    scope.module.fallbacks.push(...(module.scope === scope.module ? [] : (module.scope?.fallbacks ?? [])));
    return;
  }
  const prefix =
    module instanceof LibraryModule ? module.name : module instanceof Unknown ? module.traits.name : undefined;
  for (const name of prefix ? machine.modules.namesIn(prefix) : []) {
    machine.bind(scope, name, machine.modules.resolve(`${prefix ?? ''}.${name}`, location));
  }
  scope.module.fallbacks.push((name) => foreign(prefix ? `${prefix}.${name}` : name, location));
}

export async function runImport({ from, names }: StatementOf<'import'>, site: Site): Promise<void> {
  const { machine, scope } = site;
  for (const { name, alias } of names) {
    const [module, top] = await importModule(
      from?.module ?? name,
      from?.level ?? 0,
      site,
      from && name !== '*' ? name : undefined,
    );
    // Scripts try this import to find out where they run, and here that is never Colab.
    if ((from?.module ?? name).startsWith('google.colab'))
      site.refused(new Refusal('this is not Colab', 'ModuleNotFoundError'));
    if (module instanceof Unknown) machine.mayRaise(site.unknown('whether this import succeeds is not known'));
    if (!from) machine.bind(scope, alias ?? name.split('.')[0], alias ? module : top);
    else if (name === '*') importAll(module, site);
    else machine.bind(scope, alias ?? name, await attributeOf(module, name, site));
  }
}
