import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import type { Finding, Place } from '../../protocol/report';
import type { Sources } from '../../spec/reading';
import { LineIndex } from '../../text/location';
import { Documents } from './documents';

/** Code review sites know no cells. This moves a place in a notebook to the line of its JSON that holds that code. */
async function placeOnDisk(place: Place, documents: Documents, trees: Map<string, Node | undefined>): Promise<Place> {
  const { uri, cell, range } = place;
  if (cell === undefined) return place;
  const json = (await documents.file(place)) ?? '';
  if (!trees.has(uri)) trees.set(uri, parseTree(json));
  const tree = trees.get(uri);
  const source = tree && findNodeAtLocation(tree, ['cells', cell - 1, 'source']);
  const { offset, length } = source?.children?.at(range.start.line - 1) ?? source ?? { offset: 0, length: 0 };
  return { uri, range: new LineIndex(json).range({ start: offset, end: offset + length }) };
}

/** The findings with every place in lines of the file itself. The message then names the cell. */
export async function findingsOnDisk(findings: readonly Finding[], sources: Sources): Promise<Finding[]> {
  const [documents, trees] = [new Documents(sources), new Map<string, Node | undefined>()];
  const moved = async ({ place, message }: Finding['related'][number]): Promise<Finding['related'][number]> => ({
    place: await placeOnDisk(place, documents, trees),
    message: place.cell === undefined ? message : `Cell ${place.cell}, line ${place.range.start.line}: ${message}`,
  });
  const results: Finding[] = [];
  for (const finding of findings) {
    results.push({ ...finding, ...(await moved(finding)), related: await Promise.all(finding.related.map(moved)) });
  }
  return results;
}
