import { writeGaming } from '../config/gaming-edits';
import type { GamingDraft } from '../protocol/gaming';
import type { Fix } from '../protocol/report';
import { read, type Revision } from './read';

export function gamingTitle({ reading }: Revision, index: number): string {
  return reading.models[index].spec.gaming ? 'List the binned columns under "gaming"' : 'Draft a "gaming" section';
}

/** Writes the draft for one model. It is withheld unless the files, read again, give every model and no new error. */
export async function gamingFix(revision: Revision, index: number, draft: GamingDraft, isGuess: boolean): Promise<Fix> {
  const { uri, snapshot, reading } = revision;
  const title = isGuess ? gamingTitle(revision, index) : 'Set up gaming';
  const fix: Fix = { title, kind: 'write-config', documents: [] };
  const extend = reading.models[index].spec.gaming !== undefined;
  const written = await writeGaming(uri, { draft, isGuess }, extend, snapshot);
  if (!written) return { ...fix, withheld: 'the section cannot be written there without changing more than that' };

  const edits = 'edits' in written ? written.edits : [];
  const whole = 'create' in written && { location: { uri: written.create.uri, start: 0, end: 0 }, ...written.create };
  const after = (await read(revision, snapshot.edited(whole ? [whole] : edits))).reading;
  const error = after.problems.find(({ rule }) => rule === 'config');
  if (error) return { ...fix, withheld: `it would give an error: ${error.message.replace(/\.$/, '')}` };
  if (after.models.length !== reading.models.length || !after.models[index].spec.gaming)
    return { ...fix, withheld: 'the section would not apply to this model' };
  return { ...fix, documents: snapshot.documentEdits(edits), ...('create' in written && written) };
}
