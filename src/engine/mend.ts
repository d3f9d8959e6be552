import { parseDocument } from '../config/document';
import { formatOf } from '../config/names';
import type { Mend, Obstacle } from '../spec/reading';
import type { TextEdit } from '../text/edit';
import type { Location } from '../text/location';
import type { Revision } from './read';

/** The edits of a mend, unless they would leave a config that does not parse, as a second key of one name does. */
export async function checkedEdits(
  { snapshot }: Revision,
  { edits: editsOf }: Extract<Mend, { edits: unknown }>,
  location: Location,
): Promise<{ edits: TextEdit[] } | Obstacle> {
  const edits = editsOf(snapshot.document(location));
  const after = snapshot.edited(edits);
  for (const uri of new Set(edits.map((edit) => edit.location.uri))) {
    const fault = formatOf(uri) && (await parseDocument(uri, after.document({ uri }))).faults.at(0);
    if (fault) return { reason: `it would give another error: ${fault.message.replace(/\.$/, '')}` };
  }
  return { edits };
}
