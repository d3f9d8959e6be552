import * as Plot from '@observablehq/plot';
import { capitalised, counted, formatRatio, listed } from '../../src/protocol/format';
import { measureOf } from '../../src/protocol/measure';
import type { Change, Complexity } from '../../src/protocol/model';
import type { ModelReport } from '../../src/protocol/report';
import { chart, FRAME, INK, legend, NUMBER_AXIS, ratioAxis } from '../charts/chart';
import { rowsHeldOutBy } from '../data/trial';
import { errorOf, formatError, measureLabel } from '../data/wording';
import type { ModelScene } from '../scene';
import { h, type Child } from '../ui/dom';
import { live } from '../ui/live';
import { actions, columns, disclosure, failure, paragraph, section, shortened, table, working } from '../ui/parts';
import { button } from '../ui/toolkit';

/** One model on a ladder from simple to complex. */
interface Rung {
  size: number;
  /** Such as "degree 2". */
  name: string;
  /** The feature that went last. */
  lost?: string;
  heldOutLoss: number;
  attackedLoss: number;
  sensitivity: number;
  yours?: boolean;
  /** The way there, if What if has a control for it. */
  change?: Change;
}

interface Ladder {
  title: string;
  axis: string;
  rungs: Rung[];
}

function degreeLadders(model: ModelReport, { degrees }: Complexity): Ladder[] {
  const entries = [...new Set(degrees.map(({ entry }) => entry))];
  return entries.map((entry) => {
    const own = model.basis.at(entry);
    const changeTo = (degree: number): Change | undefined => {
      if (!own) return degree === 2 ? { kind: 'add-quadratic' } : undefined;
      return degree === 1 ? { kind: 'drop-entry', entry } : { kind: 'set-degree', entry, degree };
    };
    const rungs = degrees
      .filter((point) => point.entry === entry)
      .map((point) => ({
        ...point,
        size: point.degree,
        name: `degree ${point.degree}`,
        yours: point.degree === (own?.degree ?? 1),
        change: changeTo(point.degree),
      }));
    const title =
      own && entries.length > 1
        ? `Degree of the polynomial on line ${own.place.range.start.line}`
        : 'Polynomial degree';
    return { title, axis: 'Degree', rungs };
  });
}

function pruningLadder(model: ModelReport, { pruning }: Complexity): Ladder {
  const size = model.features.length;
  const own = {
    ...model,
    size,
    yours: true,
    name: `all ${counted(size, 'feature')}`,
  };
  const rungs = pruning.map((point, index): Rung => ({
    ...point,
    size: point.features,
    name: counted(point.features, 'feature'),
    lost: point.dropped,
    change: { kind: 'drop-features', names: pruning.slice(0, index + 1).map(({ dropped }) => dropped) },
  }));
  return { title: 'Number of features', axis: 'Features kept, in pruning order', rungs: [own, ...rungs] };
}

function ladderCharts(model: ModelReport, { axis, rungs }: Ladder): Child {
  const own = rungs.filter(({ yours }) => yours);
  const sizes = rungs.map(({ size }) => size);
  const curve = (y: (rung: Rung) => number | undefined) => [
    Plot.ruleX(own, { x: 'size', stroke: INK.muted, strokeOpacity: 0.6 }),
    Plot.line(rungs, {
      x: 'size',
      y,
      stroke: INK.main,
      strokeWidth: 2,
      marker: rungs.length < 30 && 'dot',
      clip: true,
    }),
    Plot.dot(own, { x: 'size', y, r: 5.5, symbol: 'diamond', fill: INK.text, stroke: INK.paper }),
  ];
  const frame = (width: number): Plot.PlotOptions => ({
    ...FRAME,
    height: 170,
    x: { ...NUMBER_AXIS, label: axis, labelAnchor: 'center', inset: 8, ticks: sizes.length <= 8 ? sizes : width / 70 },
  });
  const attacked = (rung: Rung) => errorOf(model, rung.attackedLoss);
  const clean = (rung: Rung) => errorOf(model, rung.heldOutLoss);
  // A logarithmic axis has no place for a sensitivity of 0.
  const relative = ({ sensitivity }: Rung) =>
    sensitivity > 0 && model.sensitivity > 0 ? sensitivity / model.sensitivity : undefined;
  // A far worse model runs off the top, or it would flatten the part of the curve that matters.
  const ceiling = Math.min(Math.max(...rungs.map(attacked)), 1.5 * errorOf(model, model.attackedLoss));
  const domain = [Math.min(...rungs.map(clean)), ceiling];
  const errors = chart({
    label: `${measureLabel(model)}, clean and under attack. Across: ${axis}`,
    options: (width) => ({
      ...frame(width),
      y: { ...NUMBER_AXIS, label: measureLabel(model), domain, grid: true, ticks: 4, inset: 8 },
      marks: [
        Plot.line(rungs, { x: 'size', y: clean, stroke: INK.muted, strokeDasharray: '4 3', clip: true }),
        curve(attacked),
      ],
    }),
  });
  const sensitivities = chart({
    label: `Sensitivity. Across: ${axis}`,
    options: (width) => ({
      ...frame(width),
      y: {
        ...ratioAxis(
          rungs.map((rung) => relative(rung) ?? 1),
          5,
        ),
        label: 'Predicted sensitivity, against yours',
        grid: true,
        inset: 4,
      },
      marks: [curve(relative)],
    }),
  });
  const keys = legend(
    { label: 'Your model', shape: 'diamond', ink: INK.text },
    { label: 'Attacked', shape: 'line', ink: INK.main },
    { label: 'Clean', shape: 'line', ink: INK.muted, dash: '4 3' },
  );
  return columns(h('div', {}, errors, keys), sensitivities);
}

function advice({ model, editor }: ModelScene, rungs: readonly Rung[]): Child {
  const best = rungs.reduce((a, b) => (b.attackedLoss < a.attackedLoss ? b : a));
  const { change, name } = best;
  const [theirs, own] = [best.attackedLoss, model.attackedLoss].map((loss) => formatError(model, loss));
  const [theirsClean, ownClean] = [best.heldOutLoss, model.heldOutLoss].map((loss) => formatError(model, loss));
  const less = change?.kind === 'drop-features' ? ` (without ${listed(change.names, 3)})` : '';
  if (theirs === own) return paragraph('None of these does noticeably better under attack than your model.');
  return [
    paragraph(
      `With ${name}${less}, ${measureOf(model).name} under attack is lowest: ${theirs} against your ${own} (${theirsClean} against ${ownClean} on clean rows). `,
      change?.kind === 'drop-features' && rowsHeldOutBy(model, change.names),
    ),
    editor && change && actions(button(`Try ${name}`, () => editor.tryOut(change))),
  ];
}

function ladderSection(scene: ModelScene, ladder: Ladder): HTMLElement {
  const { model } = scene;
  const { title, rungs } = ladder;
  const rows = rungs.map((rung) => [
    [
      capitalised(rung.name),
      rung.yours && ' (yours)',
      rung.lost !== undefined && h('div', { class: 'note' }, `less ${rung.lost}`),
    ],
    formatError(model, rung.heldOutLoss),
    formatError(model, rung.attackedLoss),
    model.sensitivity > 0 ? (rung.yours ? '' : '≈') + formatRatio(rung.sensitivity / model.sensitivity) : '–',
  ]);
  const figures = shortened(scene, `${title} rows`, rows, 12, (shown) =>
    table(title, ['Model', 'Clean', 'Attacked', 'Sensitivity'], shown),
  );
  return section(
    title,
    advice(scene, rungs),
    ladderCharts(model, ladder),
    disclosure(scene, title, 'Figures', figures),
  );
}

function ladders(scene: ModelScene, measured: Complexity): Child {
  const all = [...degreeLadders(scene.model, measured), pruningLadder(scene.model, measured)];
  const sections = all.filter(({ rungs }) => rungs.length > 1).map((ladder) => ladderSection(scene, ladder));
  return sections.length > 0 ? sections : paragraph('This model has no degree to vary and no feature to spare.');
}

export function complexity(scene: ModelScene): Child {
  const { model, answers, editor } = scene;
  const explore = () => editor?.send({ kind: 'explore', model: model.id });
  return live(
    () => [answers.complexity],
    () => {
      const answer = answers.complexity;
      if (answer.status === 'done') return ladders(scene, answer.value);
      if (!editor) return paragraph('Simpler models were not fitted for this report.');
      if (answer.status === 'failed') return failure(answer.message, explore);
      if (answer.status === 'idle') explore();
      return working('Fitting simpler models', () => editor.send({ kind: 'cancel', what: 'complexity' }));
    },
  );
}
