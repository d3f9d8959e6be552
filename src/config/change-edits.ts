// Each change of a model as edits to its config.
import type { Change } from '../protocol/model';
import type { Obstacle } from '../spec/reading';
import type { ModelSpec } from '../spec/spec';
import type { TextEdit } from '../text/edit';
import { allEdits, mergeInto, removeMembers, setAt } from './document-edits';
import { KERNEL_KEYS } from './family-keys';
import { spellingFinder, type Outline } from './outline';
import { entryAt, type List, type Mapping, type Node, nodeAt, type Path, type Span } from './tree';

type Edits = TextEdit[] | undefined;

export function editsFor(change: Change, outline: Outline, spec: ModelSpec): TextEdit[] | Obstacle {
  const edits = write(change, outline, spec);
  return edits?.length ? edits : { reason: 'the config cannot be edited there without changing more than that' };
}

function write(change: Change, outline: Outline, spec: ModelSpec): Edits {
  const { node: root, keys } = outline.model;
  switch (change.kind) {
    case 'drop-features':
      return dropFeatures(outline, change.names);
    case 'drop-entry':
      return dropEntry(outline, change.entry);
    case 'set-degree':
      if (keys.basis?.at(change.entry)?.type !== 'polynomial') return undefined;
      return change.degree === 1 ? dropEntry(outline, change.entry) : setDegree(root, change.entry, change.degree);
    case 'add-quadratic': {
      const columns = spec.expandable?.map(({ name }) => name);
      const isAll = columns?.length === spec.inputs.filter(({ levels }) => !levels).length;
      return columns && setAt(root, ['basis'], [{ type: 'polynomial', degree: 2, ...(!isAll && { columns }) }]);
    }
    case 'drop-kernel': {
      const written = [...KERNEL_KEYS, 'ridge'].filter((key) => nodeAt(root, ['model', key]));
      return (
        spec.kernel && allEdits([setAt(root, ['model', 'family'], 'linear'), remove(root, [[['model'], written]])])
      );
    }
    case 'set-ridge':
      return mergeInto(root, { model: { ridge: change.ridge } });
    case 'set-smoothing': {
      const heldElsewhere = entryAt(root, ['smoothing'])?.referent ?? entryAt(root, ['smoothing', 'sigma'])?.referent;
      if (change.sigma > 0 || heldElsewhere) return setAt(root, ['smoothing', 'sigma'], change.sigma);
      return remove(root, [[[], ['smoothing']]]);
    }
    case 'mark-immutable':
      return markImmutable(outline, spec, change.feature);
  }
}

/** A container, and the keys or indices to take out of it. */
type Removal = [Path, (string | number)[]];

/** Through an alias or a `$ref`, several removals may be one and the same edit. */
function remove(root: Node, removals: Removal[]): Edits {
  const byPlace = new Map<Span, { container: List | Mapping; keys: Removal[1]; uses: number }>();
  for (const [path, keys] of removals) {
    const container = nodeAt(root, path);
    if (keys.length === 0) continue;
    if (!container || container.kind === 'scalar') return undefined;
    byPlace.set(container.location, { container, keys, uses: (byPlace.get(container.location)?.uses ?? 0) + 1 });
  }
  return allEdits([...byPlace.values()].map(({ container, keys, uses }) => removeMembers(container, keys, uses)));
}

function indicesWhere<Item>(items: readonly Item[], chosen: (item: Item) => boolean): number[] {
  return items.flatMap((item, index) => (chosen(item) ? index : []));
}

function entryRemoval({ model, basis }: Outline, entries: number[]): Removal {
  const whole = entries.length > 0 && entries.length === basis.length;
  const ownList = !entryAt(model.node, ['basis'])?.referent;
  return whole && ownList ? [[], ['basis']] : [['basis'], entries];
}

function dropFeatures(outline: Outline, names: string[]): Edits {
  const { model, features, basis } = outline;
  const dropped = indicesWhere(features, ({ name }) => names.includes(name));
  if (dropped.length !== names.length || dropped.length === features.length) return undefined;
  const gone = new Set(dropped.flatMap((index) => features[index].columns.map(({ name }) => name)));
  const removals: Removal[] = [[['features'], dropped]];
  const emptied: number[] = [];
  for (const [index, { keys, columns = [] }] of basis.entries()) {
    const used = indicesWhere(columns, ({ name }) => gone.has(name));
    if (used.length > 0 && (keys.type === 'interaction' || used.length === columns.length)) emptied.push(index);
    else removals.push([['basis', index, 'columns'], used]);
  }
  return remove(model.node, [...removals, entryRemoval(outline, emptied)]);
}

function dropEntry(outline: Outline, entry: number): Edits {
  const { node, keys } = outline.model;
  const type = keys.basis?.at(entry)?.type;
  if (!type) return undefined;
  // Training reads the degree where the reference leads, so removing the entry here would not reach it.
  if (type === 'polynomial' && entryAt(node, ['basis', entry, 'degree'])?.referent) return setDegree(node, entry, 1);
  return remove(node, [entryRemoval(outline, [entry])]);
}

function setDegree(root: Node, entry: number, degree: number): Edits {
  const node = nodeAt(root, ['basis', entry]);
  return node && setAt(node, ['degree'], degree);
}

function markImmutable({ data }: Outline, spec: ModelSpec, feature: string): Edits {
  const inputs = spec.features.find(({ name }) => name === feature)?.inputs.map((input) => spec.inputs[input]) ?? [];
  const written = spellingFinder([...(data.keys.columns?.keys() ?? [])]);
  const settings = inputs
    .filter(({ mutable }) => mutable)
    .map(({ name }) => [written(name) ?? name, { mutable: false }] as const);
  return settings.length > 0 ? mergeInto(data.node, { columns: Object.fromEntries(settings) }) : undefined;
}
