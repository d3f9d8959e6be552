import type { Sources } from '../spec/reading';
import type { TextEdit } from '../text/edit';
import { sameModels, specsOf } from './fixes';
import { read, type Revision } from './read';
import { Snapshot } from './snapshot';

/** Whether these edits change a value that a model of another file uses, or may use. */
export async function disturbsOthers(
  { uri, options, snapshot }: Revision,
  edits: readonly TextEdit[],
  otherModelFiles: readonly string[],
): Promise<boolean> {
  const unnamed = { ...options, named: false };
  for (const other of otherModelFiles.filter((file) => file !== uri)) {
    const { dependencies } = (await read(other, unnamed, new Snapshot(withoutTables(snapshot)))).snapshot;
    if (!edits.some(({ location }) => dependencies.has(location.uri))) continue;
    const before = await read(other, unnamed, snapshot.edited([]));
    // What a model that cannot be read takes from the file is not known.
    if (before.reading.problems.some(({ rule, severity }) => rule !== 'ill-conditioned' && severity !== 'hint'))
      return true;
    const after = await read(other, unnamed, snapshot.edited(edits));
    if (!sameModels(specsOf(before), specsOf(after))) return true;
  }
  return false;
}

/** Finding which texts a file reads should not cost a read of its tables. */
function withoutTables(sources: Sources): Sources {
  return {
    text: (uri, limit) => sources.text(uri, limit),
    table: () => Promise.resolve({ fault: { message: 'The table is not needed.' } }),
    resolve: (from, path) => sources.resolve(from, path),
    root: (uri) => sources.root(uri),
  };
}
