import * as Plot from '@observablehq/plot';
import { formatNumber } from '../../src/protocol/format';
import type { Amplification } from '../../src/protocol/model';
import { isAttacked } from '../../src/protocol/reach';
import type { ModelReport } from '../../src/protocol/report';
import { INK, legend, NUMBER_AXIS } from '../charts/chart';
import { rowChart, rowIndex } from '../charts/row-chart';
import { signed } from '../data/wording';
import type { ModelScene } from '../scene';
import type { Child } from '../ui/dom';
import { columns, disclosure, note, paragraph, section, shortened, table } from '../ui/parts';

const LEAST_WEIGHT = 0.05;

interface Shift {
  term: string;
  name: string;
  from: number;
  to: number;
}

function shiftChart(shifts: Shift[]): Child {
  const y = rowIndex;
  const rows = shifts.map(({ name, from, to }) => ({
    name,
    figure: signed(to - from, (size) => formatNumber(size, 2)),
    label: `${name}: from ${formatNumber(from)} to ${formatNumber(to)}`,
  }));
  const marks = [
    Plot.ruleX([0], { stroke: INK.muted }),
    Plot.ruleY(shifts, { x1: 'from', x2: 'to', y, stroke: INK.main, strokeWidth: 2 }),
    Plot.dot(shifts, { x: 'from', y, r: 4, stroke: INK.text, fill: INK.paper, strokeWidth: 1.2 }),
    Plot.dot(shifts, { x: 'to', y, r: 3, fill: INK.main }),
  ];
  return [
    rowChart({
      label: 'Where each coefficient goes',
      rows,
      x: (ticks) => ({ ...NUMBER_AXIS, ticks: Math.max(3, ticks * 0.7), inset: 6 }),
      marks,
    }),
    legend(
      { label: 'Now', shape: 'dot', ink: INK.text, hollow: true },
      { label: 'Trained against the attack', shape: 'dot', ink: INK.main },
    ),
  ];
}

/** Largest first. A kernel's coefficients belong to rows, and are left out. */
function shiftsOf({ coefficients, attack, kernel }: ModelReport): Shift[] {
  return (kernel ? [] : coefficients)
    .map(({ term, class: group, value, aif }) => ({
      term,
      name: group === undefined ? term : `${term} (${group})`,
      from: value,
      to: value + attack.epsilon * aif,
    }))
    .sort((a, b) => Math.abs(b.to - b.from) - Math.abs(a.to - a.from));
}

function shiftTable(shifts: Shift[]): HTMLElement {
  const rows = shifts.map(({ name, from, to }) => [name, formatNumber(from, 4), formatNumber(to, 4)]);
  return table('Coefficients', ['Term', 'Now', 'After training'], rows);
}

function shiftSection(scene: ModelScene, shifts: Shift[]): HTMLElement {
  const { attack, kernel, sensitivity, verified } = scene.model;
  const title = 'Where the coefficients go';
  if (kernel) {
    return section(
      title,
      paragraph(
        'A kernel model has a coefficient for each row or landmark, not for each feature, so none says much by itself. See Features and Rows.',
      ),
    );
  }
  // The intercept is on the target's scale, which would squeeze every other term into a corner.
  const slopes = shifts.filter(({ term }) => term !== 'intercept');
  return section(
    title,
    note(
      `Predicted for training against the attack at ε = ${formatNumber(attack.epsilon)}, largest move first. The model leans on a term that moves far in a way that an attacker can use.`,
    ),
    shortened(scene, 'shifts', slopes, 8, shiftChart),
    verified &&
      verified.sensitivity < sensitivity / 2 &&
      note(
        'Real retraining moved this model much less than predicted, so trust the directions more than the distances.',
      ),
  );
}

function directionChart(direction: Amplification['direction']): HTMLElement {
  const weightOf = (weight: number) => signed(weight, (size) => size.toFixed(2));
  return rowChart({
    label: 'The weight of each term in the weakest direction',
    rows: direction.map(({ term, weight }) => ({
      name: term,
      figure: weightOf(weight),
      label: `${term}: ${weightOf(weight)}`,
    })),
    x: () => ({ ...NUMBER_AXIS, domain: [-1, 1], ticks: [-1, 0, 1] }),
    marks: [
      Plot.barX(direction, { x: 'weight', y: rowIndex, fill: INK.main, insetTop: 6, insetBottom: 6 }),
      Plot.ruleX([0], { stroke: INK.muted }),
    ],
  });
}

function directionSection(scene: ModelScene): HTMLElement {
  const {
    model: { amplification },
    subject,
  } = scene;
  const title = 'The weakest direction';
  if (!amplification) return section(title, paragraph('It is not defined for multinomial and kernel models.'));
  const flagged = subject.findings.some(({ rule }) => rule === 'ill-conditioned');
  return section(
    title,
    paragraph(
      `Amplification is ${formatNumber(amplification.value)}, where unrelated features give about 1. `,
      flagged && 'A ridge or fewer terms would lower it.',
    ),
    note(
      'Of all mixes of the terms, this one varies least in your data for how fast it changes when the inputs move. The data pins it down poorly, and an attacker can push on it.',
    ),
    shortened(
      scene,
      'direction',
      amplification.direction.filter(({ weight }) => Math.abs(weight) >= LEAST_WEIGHT),
      6,
      directionChart,
    ),
  );
}

export function coefficients(scene: ModelScene): Child {
  const shifts = shiftsOf(scene.model);
  if (!isAttacked(scene.model) && shifts.length > 0) {
    const rows = shifts.map(({ name, from }) => [name, formatNumber(from, 4)]);
    const draw = (shown: string[][]) => table('Coefficients', ['Term', 'Coefficient'], shown);
    return section('The coefficients', shortened(scene, 'coefficient rows', rows, 20, draw));
  }
  return [
    columns(shiftSection(scene, shifts), directionSection(scene)),
    shifts.length > 0 &&
      section(
        'The coefficients',
        disclosure(scene, 'coefficients', 'Figures', shortened(scene, 'coefficient rows', shifts, 20, shiftTable)),
      ),
  ];
}
