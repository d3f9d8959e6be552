import type { Sources } from '../spec/reading';
import type { TextEdit } from '../text/edit';
import { sameModels, specsOf } from './fixes';
import { losesModel, read, type Revision } from './read';
import { Snapshot } from './snapshot';

/** The model files other than the one being fixed. */
export class OtherModels {
  private readonly dependencies = new Map<string, ReadonlySet<string>>();

  constructor(private readonly files: readonly string[]) {}

  /** Whether these edits change a value that one of them uses, or may use. */
  async areDisturbedBy(edits: readonly TextEdit[], { uri, options, pace, snapshot }: Revision): Promise<boolean> {
    for (const other of this.files.filter((file) => file !== uri)) {
      const request = { uri: other, options: { ...options, named: false }, pace };
      const dependencies =
        this.dependencies.get(other) ??
        (await read(request, new Snapshot(withoutTables(snapshot)))).snapshot.dependencies;
      this.dependencies.set(other, dependencies);
      if (!edits.some(({ location }) => dependencies.has(location.uri))) continue;
      const before = await read(request, snapshot.edited([]));
      // What a model that cannot be read takes from the file is not known.
      if (before.reading.problems.some(losesModel)) return true;
      const after = await read(request, snapshot.edited(edits));
      if (!sameModels(specsOf(before), specsOf(after))) return true;
    }
    return false;
  }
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
