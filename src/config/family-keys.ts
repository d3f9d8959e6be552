// The keys that go with one family and not with another.
import { FAMILIES, FAMILY_NAMES, hasOnePredictor } from '../protocol/family';
import { listed } from '../protocol/format';
import type { Problem } from '../spec/reading';
import type { Kernel } from '../spec/spec';
import { keyAt, settingAt } from './places';
import { configProblem } from './refusal';
import { ridgeMend } from './ridge-mend';
import type { DataKeys, ModelKeys } from './schema';
import type { Checked } from './validate';

export const KERNEL_KEYS = ['kernel', 'gamma', 'degree', 'coef0', 'centers', 'penalty', 'landmarks'] as const;

export function kernelOf({ model = {} }: ModelKeys): Kernel {
  const { kernel: type = 'rbf', gamma, degree = 3, coef0 = 1, landmarks } = model;
  const { centers = type === 'ntk' ? 'moving' : 'fixed' } = model;
  const { penalty = centers === 'moving' ? 'coefficients' : 'rkhs' } = model;
  return { type, gamma, degree, coef0, centers, penalty, landmarks };
}

export function* familyProblems({ keys, node }: Checked<ModelKeys>, data: Checked<DataKeys>): Generator<Problem> {
  const { model = {} } = keys;
  const { family = 'linear' } = model;
  const kernel = kernelOf(keys);
  const at = (key: string) => settingAt(node, ['model', key]) ?? settingAt(node, ['model', 'family']) ?? node.location;
  const onlyFor = (key: string, owner: string, actual: string, location = keyAt(node, ['model', key])) =>
    configProblem(`"${key}" applies only to ${owner}, and this one is ${actual}. Remove it.`, location);

  const { target, solver, links } = FAMILIES[family];
  for (const owner of FAMILY_NAMES) {
    const { parameter } = FAMILIES[owner];
    if (!parameter) continue;
    const { key, meaning } = parameter;
    if (owner !== family && model[key] !== undefined) yield onlyFor(key, `a ${owner} model`, family);
    if (owner === family && model[key] === undefined)
      yield configProblem(`A ${family} model needs "${key}": ${meaning}.`, at('family'));
  }
  // A data config may also serve a logistic model.
  if (target !== 'two-classes' && data.keys.positive !== undefined && data.node.document === node.document) {
    yield onlyFor('positive', 'a logistic model', family, keyAt(data.node, ['positive']));
  }
  if (model.link !== undefined && !links.some(({ link }) => link === model.link)) {
    const known = listed(links.map(({ link }) => link));
    yield configProblem(`A ${family} model has no ${model.link} link, only ${known}.`, at('link'));
  }
  if (data.keys.trials !== undefined) {
    if (target !== 'two-classes') yield onlyFor('trials', 'a logistic model', family, keyAt(data.node, ['trials']));
    else if (data.keys.positive !== undefined) {
      const message =
        'With "trials", the target counts the positive rows, so there is no class to choose. Remove "positive".';
      yield configProblem(message, keyAt(data.node, ['positive']));
    }
  }
  if (!hasOnePredictor(family)) {
    for (const key of (['offset', 'exposure'] as const).filter((each) => data.keys[each] !== undefined))
      yield configProblem(`A ${family} model takes no "${key}". Remove it.`, keyAt(data.node, [key]));
    if (model.lasso)
      yield configProblem(`A ${family} model takes no "lasso". Use "ridge".`, keyAt(node, ['model', 'lasso']));
  }
  for (const key of KERNEL_KEYS.filter((each) => model[each] !== undefined)) {
    if (solver !== 'kernel') {
      const cure = key === 'degree' ? 'A polynomial goes under "basis".' : 'Remove it, or set "family" to kernel.';
      const message = `"${key}" applies only to a kernel model, and this one is ${family}. ${cure}`;
      yield configProblem(message, keyAt(node, ['model', key]));
    } else if (key === 'gamma' && kernel.type === 'ntk') yield onlyFor(key, 'an rbf or polynomial kernel', 'ntk');
    else if ((key === 'degree' || key === 'coef0') && kernel.type !== 'polynomial') {
      yield onlyFor(key, 'a polynomial kernel', kernel.type);
    }
  }
  if (solver !== 'kernel') return;
  if (!model.ridge)
    yield {
      ...configProblem('A kernel model needs a "ridge" above 0, such as 0.01.', at('ridge')),
      mend: ridgeMend(node),
    };
  if (kernel.centers === 'moving' && kernel.penalty === 'rkhs') {
    const message = 'The rkhs penalty needs fixed centres. Set "centers" to fixed, or "penalty" to coefficients.';
    yield configProblem(message, at('penalty'));
  }
  if (keys.basis?.length) {
    yield configProblem(
      'A kernel model takes no "basis", as the kernel is its expansion. Remove it.',
      keyAt(node, ['basis']),
    );
  }
}
