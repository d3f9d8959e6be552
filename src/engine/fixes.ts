import { commentExtent, mindingComment } from '../config/ignore-edits';
import { ignoreEdit } from '../config/ignores';
import { lineEnd, skipBlanks } from '../config/lines';
import type { Change } from '../protocol/model';
import { type Fix, RECORD_TITLE } from '../protocol/report';
import { isFatal } from '../rules/unused-ignore';
import { applyChange } from '../spec/change';
import type { Mend, Obstacle } from '../spec/reading';
import type { ModelSpec } from '../spec/spec';
import { sameModel } from '../spec/same-model';
import type { TextEdit } from '../text/edit';
import { gamingFix } from './gaming-fix';
import { checkedEdits } from './mend';
import { offerOf } from './offers';
import { read, type Revision } from './read';
import { draftTitle } from './report';
import type { Ruling } from './review';

/** Edits, and the file as it reads after them. */
export interface Rewrite {
  edits: TextEdit[];
  after: Revision;
}

export function specsOf({ reading }: Revision): ModelSpec[] {
  return reading.models.map(({ spec }) => spec);
}

export function sameModels(a: readonly ModelSpec[], b: readonly ModelSpec[]): boolean {
  return a.length === b.length && a.every((spec, index) => sameModel(spec, b[index]));
}

async function reread(revision: Revision, edits: TextEdit[]): Promise<Rewrite> {
  return { edits, after: await read(revision, revision.snapshot.edited(edits)) };
}

function mindingIgnores({ reading, snapshot }: Revision, written: TextEdit[]): TextEdit[] {
  return reading.ignores.reduce((edits, comment) => {
    const { uri, cell } = comment.location;
    const own = edits.filter(({ location }) => location.uri === uri && location.cell === cell);
    const others = edits.filter((edit) => !own.includes(edit));
    return own.length > 0 ? [...others, ...mindingComment(snapshot.document(comment.location), comment, own)] : edits;
  }, written);
}

/** Writes a change to one model, if the reader can and the file's other models stay as they are. */
export async function rewrite(revision: Revision, index: number, change: Change): Promise<Rewrite | Obstacle> {
  const edits = revision.reading.models[index].edits(change);
  if ('reason' in edits) return edits;
  const result = await reread(revision, mindingIgnores(revision, edits));
  const [before, after] = [specsOf(revision), specsOf(result.after)];
  if (before.length !== after.length) return { reason: 'the edited file would no longer give the same models' };
  const kept = sameModels(before.toSpliced(index, 1), after.toSpliced(index, 1));
  return kept ? result : { reason: 'the edit would change another model of the file too' };
}

/** As `rewrite`, but only if the new text gives exactly the model that the change describes. */
export async function faithfulRewrite(revision: Revision, index: number, change: Change): Promise<Rewrite | Obstacle> {
  const [wanted, result] = [applyChange(specsOf(revision)[index], change), await rewrite(revision, index, change)];
  if ('reason' in result || (wanted && sameModel(wanted, specsOf(result.after)[index]))) return result;
  return { reason: 'the edited file would not give the model that was compared' };
}

export async function fixesOf(revision: Revision, ruling: Ruling): Promise<Fix[]> {
  const { fit, proposals = [], draft } = ruling;
  const fixes: Fix[] = [];
  if (ruling.recordable) fixes.push({ title: RECORD_TITLE, kind: 'record', documents: [], run: revision.uri });
  // The finding has already said why the others are not offered.
  const { titles } = offerOf(revision, ruling);
  for (const { title, change } of proposals.filter((proposal) => titles.includes(proposal.title))) {
    if (!fit) continue;
    const result = await faithfulRewrite(revision, fit.index, change);
    const kind = change.kind === 'mark-immutable' ? 'immutable' : 'simplify';
    if ('reason' in result) fixes.push({ title, kind, documents: [], withheld: result.reason });
    else fixes.push({ title, kind, documents: revision.snapshot.documentEdits(result.edits) });
  }
  if (ruling.mend) fixes.push(await mendFix(revision, ruling.mend, ruling));
  if (ruling.gaming) fixes.push(await gamingFix(revision, ruling.gaming.model, ruling.gaming.draft, true));
  if (draft) {
    const existing = await revision.snapshot.text(draft.uri, 0);
    if ('fault' in existing && existing.absent) {
      fixes.push({ title: draftTitle(draft.uri), kind: 'write-config', documents: [], create: draft });
    }
  }
  return [
    ...fixes,
    ...(ruling.rule === 'unused-ignore' ? removalFix(revision, ruling) : await ignoreFix(revision, ruling)),
  ];
}

async function mendFix(revision: Revision, mend: Mend, { location }: Ruling): Promise<Fix> {
  const result = await ('edits' in mend
    ? checkedEdits(revision, mend, location)
    : rewrite(revision, mend.model, mend.change));
  const fix = { title: mend.title, kind: 'mend' as const, documents: [] };
  return 'reason' in result
    ? { ...fix, withheld: result.reason }
    : { ...fix, documents: revision.snapshot.documentEdits(result.edits) };
}

async function ignoreFix(revision: Revision, { rule, location }: Ruling): Promise<Fix[]> {
  if (isFatal(rule)) return [];
  const { snapshot } = revision;
  const { uri, cell } = location;
  const edit = ignoreEdit(uri, snapshot.document(location), snapshot.place(location).range.start.line, rule);
  if (!edit) return [];
  const { edits, after } = await reread(revision, [{ ...edit, location: { ...edit.location, cell } }]);
  // Inside a string or after a line continuation, the same characters are no comment.
  const count = ({ reading }: Revision) => reading.ignores.filter(({ rules }) => rules.includes(rule)).length;
  if (count(after) <= count(revision) || !sameModels(specsOf(revision), specsOf(after))) return [];
  return [{ title: `Ignore ${rule} on this line`, kind: 'ignore', documents: snapshot.documentEdits(edits) }];
}

/** Deletes an unused ignore comment, unless it also holds another rule or a remark. */
function removalFix({ reading, snapshot }: Revision, { location }: Ruling): Fix[] {
  const text = snapshot.document(location);
  const end = lineEnd(text, location.end);
  const namesMore = reading.ignores.some((comment) => comment.location === location && comment.rules.length > 1);
  if (namesMore || text.startsWith('/*', location.start) || skipBlanks(text, location.end) < end) return [];
  const documents = snapshot.documentEdits([{ location: commentExtent(text, location), text: '' }]);
  return [{ title: 'Remove this comment', kind: 'ignore', documents }];
}
