import { ProcessState } from '../stdlib/process';
import { Builtin } from '../values/entry';
import { Unknown } from '../values/value';
import { repeatDoubtfully } from './control';
import { LibraryModule } from './modules';
import { Scope } from './scope';
import type { Site } from './site';
import { runBlock } from './statements';
import type { StatementOf } from './syntax';

/** A path that IPython takes as it stands: no option, variable, escape or pattern. */
const PLAIN_PATH = /^(?:"([^"${}]+)"|'([^'${}]+)'|(?!-)([^"'${}\\*]+))$/;

function changeFolder({ name, argument }: StatementOf<'magic'>, site: Site): void {
  const state = site.singleton(ProcessState);
  const path = name === 'cd' ? PLAIN_PATH.exec(argument)?.slice(1).join('') : undefined;
  site.mutate(state);
  if (path) state.changeFolder(path);
  else state.spoil(site.unknown(`the folder after this \`%${name}\` is not known`));
}

/** What was imported from a library is taken to stay, since other code has no cause to give its name a new meaning. */
function forgetNames(name: string, site: Site): void {
  const { machine, scope } = site;
  const cause = site.unknown(`\`%${name}\` may change any name`);
  for (const type of machine.ambient) machine.singleton(type).spoil(cause);
  machine.expose(scope.module.names.values(), cause);
  for (const [key, value] of scope.module.names) {
    const isImported =
      value instanceof Unknown ? value.traits.name : value instanceof LibraryModule || value instanceof Builtin;
    if (!isImported && !key.startsWith('__')) machine.bind(scope.module, key, cause);
  }
}

/** The magics of IPython that change what later lines mean. */
export async function runMagic(statement: StatementOf<'magic'>, site: Site): Promise<void> {
  const { name, body } = statement;
  if (name === 'timeit') {
    // The body runs as a function, so its names are lost, but what it does to an object stays.
    const cause = site.unknown('`timeit` repeats this an unknown number of times');
    await repeatDoubtfully(cause, site, () => runBlock(body, site.within(new Scope(site.scope.uri, site.scope)), {}));
  } else if (name === 'run' || name === 'store') forgetNames(name, site);
  else changeFolder(statement, site);
}
