import { familyText } from '../protocol/fit-wording';
import { formatNumber, listed } from '../protocol/format';
import { groupBy } from '../protocol/group';
import type { ModelReport } from '../protocol/report';
import { ridgeArgument } from '../rules/wording';
import type { ModelSpec } from '../spec/spec';

interface Described {
  model: ModelReport;
  spec: ModelSpec;
}

/** What a search or a loop may vary, in the order in which it is worth naming. */
const TRAITS: ((described: Described) => string)[] = [
  ({ model }) => model.target,
  ({ model }) => familyText(model),
  ({ model }) => model.basis.map(({ label }) => label).join(', ') || 'no basis',
  ({ spec: { penalty, ridgeSetting } }) =>
    ridgeSetting && penalty.ridge > 0
      ? ridgeArgument(ridgeSetting, penalty.ridge)
      : `ridge ${formatNumber(penalty.ridge)}`,
  ({ model }) => `lasso ${formatNumber(model.lasso)}`,
  ({ spec: { kernel } }) => (kernel?.gamma === undefined ? '' : `gamma=${formatNumber(kernel.gamma)}`),
  ({ model }) =>
    listed(
      model.features.map(({ name }) => name),
      3,
    ),
];

/** Gives the models that share a name what tells them apart, or where that is not enough, their number too. */
export function withVariants(all: readonly Described[]): ModelReport[] {
  const variants = new Map<ModelReport, string>();
  for (const group of groupBy(all, ({ model }) => model.name).filter(({ length }) => length > 1)) {
    const varied = TRAITS.filter((trait) => new Set(group.map(trait)).size > 1);
    const traits = group.map((each) => varied.map((trait) => trait(each)).filter(Boolean));
    const isAmbiguous = new Set(traits.map(String)).size < group.length;
    group.forEach(({ model }, index) =>
      variants.set(model, [...traits[index], ...(isAmbiguous ? [`fit ${index + 1}`] : [])].join(', ')),
    );
  }
  return all.map(({ model }) => (variants.has(model) ? { ...model, variant: variants.get(model) } : model));
}
