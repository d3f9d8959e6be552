import type { Input, ModelSpec, Rows } from '../../spec/spec';
import { StepGraph } from '../../spec/step';
import { type Leaf, lowering } from '../values/expression';
import type { Builder } from './basis';
import type { Trained } from './fit';
import { Follower } from './follow';
import { immutableInputs } from './inputs';
import type { Labels } from './labels';
import { featuresOf } from './lineage';
import { originsOf } from './origins';
import { RawColumns } from './raw-columns';

/**
 * The same model on the same rows, with steps from the file's own columns in place of the inputs that the script encoded,
 * binned or compared. `write` gives the parts of a spec that refer to steps.
 */
export function fromRawColumns(
  plain: ModelSpec,
  plainLeaves: readonly Leaf[],
  { X, offsets }: Trained,
  labels: Labels,
  write: (lower: Builder['lower']) => Partial<ModelSpec>,
): { spec: ModelSpec; leaves: Leaf[] } {
  const { train, test } = plain;
  const columns = new RawColumns(X.rows.base, plainLeaves, test ? [train, test] : [train]);
  const decided = train.table.dropped.flatMap((some) => (some.reason === 'decided-level' ? some.columns : []));
  const follower = new Follower(columns, {
    features: new Set(plainLeaves.flatMap(featuresOf)),
    mutable: new Set(plainLeaves.flatMap(({ name }, index) => (plain.inputs[index].mutable ? name : []))),
    incomplete: new Set(plainLeaves.filter((_, index) => decided.includes(plain.inputs[index].name))),
  });
  const [graph, places] = [new StepGraph(), new Map<Leaf, number>()];
  const lower = lowering(graph, (given) => {
    const leaf = given.raw ? columns.inputFor(given) : given;
    places.set(leaf, places.get(leaf) ?? places.size);
    return places.get(leaf) ?? 0;
  });
  const written = write((expression) => lower(follower.followed(expression)));

  const leaves = [...places.keys()];
  const all = [...(X.rows.base.file?.columns ?? []), ...leaves.flatMap(({ raw, name }) => (raw ? name : []))];
  const origins = (...parts: Parameters<typeof originsOf>[0]) =>
    originsOf(parts, all).map((name) => labels.column(name));
  const inputs = immutableInputs(leaves, labels).map((input, index): Input => {
    const leaf = leaves[index];
    return leaf.raw ? (plain.inputs[plainLeaves.indexOf(leaf)] ?? input) : { ...input, derivedFrom: origins(leaf) };
  });
  const features = plain.features.flatMap((feature) => {
    const name = labels.original(feature.name);
    const own = [...leaves.keys()].filter((index) => featuresOf(leaves[index]).includes(name));
    return own.length > 0 ? { ...feature, inputs: own } : [];
  });
  const unfollowed = origins(...follower.unfollowed, ...offsets.map((offset) => offset.columns[0].expression));
  const rows = (own: Rows, table: number) => ({ ...own, inputs: leaves.map((leaf) => columns.valuesOf(leaf)[table]) });
  return {
    spec: {
      ...plain,
      ...written,
      steps: graph.steps,
      inputs,
      features,
      train: rows(train, 0),
      test: test && rows(test, 1),
      ...(unfollowed.length > 0 && { unfollowed }),
    },
    leaves,
  };
}
