import { fittedRows, mutableColumns } from '../model/attack';
import type { NoFit } from '../model/fitter';
import { KernelFit } from '../model/kernel/fit';
import type { RowData } from '../model/rows';
import { stepsBehind, stepValues } from '../model/step-values';
import { ruleOf } from '../model/calculus';
import type { Study } from '../model/study';
import { classifies, FAMILIES } from '../protocol/family';
import { counted, formatCount, formatNumber, listed } from '../protocol/format';
import {
  activeTerms,
  CELL_LIMIT,
  inputsRead,
  isPenalised,
  type ModelSpec,
  type Rows,
  rowsWrittenOut,
} from '../spec/spec';
import { rowTooLarge, summarize, summarizeCounted } from '../spec/statistics';
import { inputsOfSteps, operandsOf, slopedOperandsOf, type StepId } from '../spec/step';
import type { IllPosed } from './analysis';

const at = (place: Extract<IllPosed['at'], { place: string }>['place'], message: string): IllPosed => ({
  message,
  at: { place },
});

/** Small enough to change little on standardised columns. */
export const FIRST_RIDGE = 0.01;

const curedByRidge = (spec: ModelSpec, cause: IllPosed): IllPosed =>
  isPenalised(spec) ? cause : { ...cause, needsRidge: true };

/** The causes that show without fitting. */
export function beforeFitting(spec: ModelSpec): IllPosed | undefined {
  const { train, target, smoothing } = spec;
  const terms = activeTerms(spec).length;
  const unusable = (rows: Rows) => outOfRange(spec, rows) ?? tooLarge(spec, rows);
  const outside = unusable(train) ?? (spec.test && unusable(spec.test));
  if (outside) return outside;
  const { min, max } = summarize(train.target);
  if (min === max) {
    const value = target.classes?.[min] ?? formatNumber(min, 6);
    return at(
      'target',
      `The target ${target.name} is ${value} in every row, so there is nothing to predict. Check the column and the rows.`,
    );
  }
  if (mutableColumns(spec).length === 0 && !spec.gaming) {
    return at(
      'features',
      'No column can be attacked. Add a numeric feature with more than two values, mark one as mutable, or write a "gaming" section.',
    );
  }
  if (!isPenalised(spec) && spec.kernel)
    return curedByRidge(spec, at('estimator', 'A kernel model has no answer without a penalty. Set a ridge above 0.'));
  if (!isPenalised(spec) && terms > rowsWrittenOut(train)) return tooManyTerms(spec);
  if (smoothing && train.count * smoothing.draws * (spec.inputs.length + 1) > CELL_LIMIT) {
    return at(
      'smoothing',
      `${counted(smoothing.draws, 'noisy copy', 'noisy copies')} of the table would pass the limit of 200 million used cells. Lower draws.`,
    );
  }
  return undefined;
}

function outOfRange({ family, target }: ModelSpec, rows: Rows): IllPosed | undefined {
  const held = FAMILIES[family].target;
  const range = held === 'non-negative' ? 'of 0 or more' : held === 'positive' ? 'above 0' : undefined;
  const row = range ? rows.target.findIndex((y) => y < 0 || (y === 0 && held === 'positive')) : -1;
  if (range && row >= 0) {
    const found = `${target.name} is ${formatNumber(rows.target[row], 6)} on line ${rows.lines[row]}`;
    return at(
      'target',
      `A ${family} model needs a target ${range}, but ${found}. Correct the row, or choose another family.`,
    );
  }
  if (held !== 'two-classes' || (target.classes?.length ?? 2) <= 2) return undefined;
  return at(
    'target',
    `A ${family} model needs two classes, but ${target.name} has ${target.classes?.length ?? 0}. Use the multinomial family.`,
  );
}

/** A config's reader has refused such a cell already, but a script may correct it after reading. */
function tooLarge(spec: ModelSpec, rows: Rows): IllPosed | undefined {
  const columns = inputsRead(spec).map((input) => ({ name: spec.inputs[input].name, values: rows.inputs[input] }));
  for (const { name, values } of [...columns, { name: spec.target.name, values: rows.target }]) {
    const row = rowTooLarge(values);
    if (row === undefined) continue;
    const found = `${name} is ${values[row]} on line ${rows.lines[row]}`;
    return at('features', `The value of ${found}, which is too large to compute with. Correct the row.`);
  }
  return undefined;
}

function tooManyTerms(spec: ModelSpec): IllPosed {
  const sizes = `${counted(activeTerms(spec).length, 'term')} but only ${counted(rowsWrittenOut(spec.train), 'row')}`;
  const message = `The model has ${sizes}, so many fits are equally good. Add a ridge, or use fewer terms.`;
  return curedByRidge(
    spec,
    spec.basis.length > 0 ? { message, at: { entry: spec.basis.length - 1 } } : at('features', message),
  );
}

/** The causes that the fit itself reveals. */
export function afterFitting(study: Study): IllPosed | undefined {
  const { spec, fit } = study;
  const { scale, budget, epsilon } = spec.attack;
  for (const { input, unit } of scale === 'raw' && budget === 'relative' ? mutableColumns(spec) : []) {
    const [move, { sd }] = [
      epsilon * study.radius * unit,
      summarizeCounted(spec.train.inputs[input], spec.train.copies),
    ];
    const sizes = `${spec.inputs[input].name} by ${formatNumber(move)}, more than its standard deviation of ${formatNumber(sd)}`;
    if (move > sd)
      return at('attack', `On the raw scale this attack moves ${sizes}. Use scale: standard, or a smaller epsilon.`);
  }
  if (FAMILIES[spec.family].solver !== 'reweighted' || !fit || fit instanceof KernelFit) return undefined;
  const { curvedRows } = fit.answer;
  if (curvedRows >= 2 * fit.terms.length) return undefined;
  const sizes = `${counted(curvedRows, 'row')} of ${formatCount(rowsWrittenOut(spec.train))} lie within delta of the fit, and ${counted(fit.terms.length, 'term')} need ${formatCount(2 * fit.terms.length)}`;
  return at('parameter', `Only ${sizes}. Raise delta, which is in the units of ${spec.target.name}.`);
}

export function withoutFit(spec: ModelSpec, noFit: NoFit): IllPosed {
  const { family, target } = spec;
  const isClassifier = classifies(family);
  if (noFit.failure === 'too-many-terms') return tooManyTerms(spec);
  if (noFit.failure === 'all-zero')
    return at('estimator', 'The lasso sets every coefficient to 0, so there is no model. Use a smaller one.');
  if (noFit.failure === 'not-finite') return notFinite(spec);
  if (noFit.failure === 'exact' && !isClassifier) {
    const cure = `Remove any feature computed from ${target.name}, or add a ridge.`;
    return curedByRidge(
      spec,
      at('features', `The features predict ${target.name} exactly, so no loss is left to attack. ${cure}`),
    );
  }
  if (noFit.failure === 'singular' || isPenalised(spec)) {
    const message =
      'The terms are too nearly dependent to be fitted reliably. Scale the columns, or use a larger ridge.';
    return curedByRidge(spec, at('estimator', message));
  }
  const term = noFit.failure === 'diverged' ? activeTerms(spec)[noFit.term] : undefined;
  const by = term && !term.intercept ? `, most of all by ${term.name}` : '';
  const blamed = term ? blame(spec, term.step) : { place: 'features' as const };
  if (FAMILIES[family].solver === 'reweighted') {
    const cure = `Raise delta, which is in the units of ${target.name}, or add a ridge.`;
    return curedByRidge(spec, at('parameter', `The fit does not settle. ${cure}`));
  }
  const cause = isClassifier
    ? `The classes of ${target.name} can be separated perfectly${by}`
    : `The fit of ${target.name} diverges${by}`;
  return curedByRidge(spec, { message: `${cause}, so the coefficients grow without end. Add a ridge.`, at: blamed });
}

export function withoutFigures({ spec, interpolates }: Study): IllPosed {
  const message =
    'The model fits each row by itself, so none can be held out to judge it. Use a larger ridge, fewer terms or a test table.';
  return interpolates ? curedByRidge(spec, at('features', message)) : notFinite(spec);
}

/** Finds the first step that has no value or no slope on some row. */
function notFinite(spec: ModelSpec): IllPosed {
  const { steps, train, test } = spec;
  const needed = stepsBehind(
    steps,
    activeTerms(spec).map(({ step }) => step),
    slopedOperandsOf,
  );
  const [inputsOf, mutable] = [inputsOfSteps(steps), mutableColumns(spec)];
  const tables: [Omit<RowData, 'totalWeight'>, (row: number) => string][] = [
    [train, (row) => `on line ${train.lines[row]}`],
  ];
  if (test) tables.push([test, (row) => `on line ${test.lines[row]} of the test table`]);
  if (spec.smoothing) tables.push([fittedRows(spec), () => 'once smoothing adds its noise']);
  for (const [rows, where] of tables) {
    for (const [id, step] of steps.entries()) {
      if (
        !needed[id] ||
        !['log', 'power', 'quotient', 'exp', 'box-cox'].includes(step.kind) ||
        step.kind === 'standardize'
      )
        continue;
      const [[a, b = a], rule] = [stepValues(steps, rows.inputs, operandsOf(step), rows.count), ruleOf(step)];
      const parts = mutable.some(({ input }) => inputsOf[id].has(input)) ? 3 : 1;
      const row = a.findIndex(
        (x, i) => !Number.isNaN(x + b[i]) && !rule(x, b[i]).slice(0, parts).every(Number.isFinite),
      );
      if (row < 0) continue;
      const columns = listed([...inputsOf[id]].map((input) => spec.inputs[input].name));
      const found = `the value is ${formatNumber(b[row], 6)} ${where(row)}`;
      const message =
        step.kind === 'log'
          ? `The log of ${columns} needs values above 0, but ${found}. Correct the row, or leave out the log.`
          : `The ${step.kind} of ${columns} has no finite value or slope where ${found}. Correct the row, or change the term.`;
      return { message, at: blame(spec, id) };
    }
  }
  return at(
    'features',
    'The figures overflow, because some terms or test rows are too large. Scale the columns, or lower the degree.',
  );
}

/** The basis entry that adds this step, else the feature that it depends on. */
function blame(spec: ModelSpec, step: StepId): IllPosed['at'] {
  const entry = spec.terms.find((term) => term.step === step)?.addedBy?.at(0)?.entry;
  if (entry !== undefined) return { entry };
  const inputs = inputsOfSteps(spec.steps)[step];
  const feature = spec.features.find((candidate) => candidate.inputs.some((input) => inputs.has(input)));
  return feature ? { feature: feature.name } : { place: 'features' };
}
