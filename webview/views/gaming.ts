import * as Plot from '@observablehq/plot';
import { formatCount, formatFigure, formatNumber, formatPercent } from '../../src/protocol/format';
import {
  amountGamed,
  type Gamed,
  type GamingDetail,
  type GamingFigures,
  type GamingReport,
  positiveCondition,
  worthVerifying,
} from '../../src/protocol/gaming';
import { INK, legend, NUMBER_AXIS } from '../charts/chart';
import { lieCurve, predictionChart } from '../charts/gaming-charts';
import { rowChart, rowIndex } from '../charts/row-chart';
import { signed } from '../data/wording';
import type { ModelScene } from '../scene';
import { h, type Child } from '../ui/dom';
import { severityIcon } from '../ui/icons';
import { live } from '../ui/live';
import { columns, facts, failure, note, paragraph, placeLink, section, table, tiles, working } from '../ui/parts';
import { lieLists } from './gaming-lies';
import { gamingSetUp } from './gaming-set-up';

/** The curve comes from a fit of its own. */
const ROUNDING = 1e-6;

function totals({ model }: ModelScene, figures: GamingFigures): HTMLElement {
  const { honestMean, mean, refused, flipped = 0, flippedPositive, share, exact } = figures;
  const bound = exact ? '' : 'at least ';
  if (refused === undefined) {
    return tiles([
      ['Honest', formatFigure(honestMean, 4), 'on average'],
      ['Misreported', formatFigure(mean, 4), 'on average'],
      ['Change', signed(mean - honestMean), bound + formatPercent(share)],
    ]);
  }
  return tiles([
    ['Refused', formatCount(refused), 'if all are honest'],
    ['Could flip', formatCount(flipped), bound + formatPercent(share)],
    flippedPositive !== undefined && ['Of those', formatCount(flippedPositive), positiveCondition(model)],
  ]);
}

function byColumn(figures: GamingFigures): HTMLElement {
  const isCounted = figures.flipped !== undefined;
  const amount = (gamed: Gamed) => amountGamed(figures, gamed);
  const share = (gamed: Gamed) => formatPercent(amount(gamed) && (figures.share * amount(gamed)) / amount(figures));
  const text = (gamed: Gamed) =>
    isCounted ? formatCount(amount(gamed)) : `${signed(gamed.mean - figures.honestMean)} (${share(gamed)})`;
  const ranked = figures.columns.toSorted((a, b) => amount(a.checked) - amount(b.checked));
  const best = worthVerifying(figures);
  const bar = (part: 'alone' | 'checked', fill: string, insetTop: number, insetBottom: number) =>
    Plot.barX(ranked, {
      x: (column: (typeof ranked)[number]) => amount(column[part]),
      y: rowIndex,
      fill,
      insetTop,
      insetBottom,
    });
  return section(
    isCounted ? 'Flips by column' : 'Change of the mean, by column',
    best &&
      paragraph(
        `Verifying ${best.name} would stop the most: `,
        isCounted
          ? `${text(best.checked)} of the ${text(figures)} flips would be left.`
          : `the mean would move by ${text(best.checked)} instead of ${text(figures)}.`,
      ),
    amount(figures) > 0 && [
      rowChart({
        label: 'Each column alone, and what is left once it is verified',
        rows: ranked.map(({ name, alone, checked }) => ({
          name,
          figure: '',
          label: `${name}: ${text(alone)} alone, ${text(checked)} once verified`,
        })),
        x: (ticks) => ({ ...NUMBER_AXIS, domain: [0, amount(figures)], ticks: ticks * 0.7 }),
        marks: [bar('alone', INK.main, 3, 11), bar('checked', INK.muted, 11, 3)],
      }),
      legend(
        { label: 'Only this is misreported', shape: 'square', ink: INK.main },
        { label: 'Left once it is verified', shape: 'square', ink: INK.muted },
      ),
    ],
    !figures.exact && note('These are what the search found, so each true figure may be larger.'),
    table(
      'Gaming by column',
      ['Column', 'Alone', 'Once verified'],
      ranked.map(({ name, alone, checked }) => [name, text(alone), text(checked)]),
    ),
  );
}

function assumptions(scene: ModelScene, { wants, threshold, allowed, notes, place }: GamingReport): HTMLElement {
  const side = wants === 'higher' ? 'or more' : 'or less';
  return section(
    'What was assumed',
    paragraph(
      threshold === undefined
        ? `Everyone wants a ${wants} prediction, and may claim:`
        : `A prediction of ${formatNumber(threshold, 6)} ${side} is a yes. Everyone may claim:`,
    ),
    facts(allowed.map(({ name, text }) => [name, text])),
    notes.map((text) => note(text)),
    scene.editor && paragraph(placeLink(scene, 'Edit the section', place)),
  );
}

function drawn(scene: ModelScene, report: GamingReport, { curve, histogram, lies }: GamingDetail): Child {
  const start = report.threshold === undefined ? (report.figures?.honestMean ?? 0) : 0;
  const hasLevels = Math.abs(curve[0].value - start) > ROUNDING * Math.abs(start);
  return [
    columns(
      section(
        'How large a lie it takes',
        lieCurve(report, curve),
        hasLevels && note('A claimed level has no size, so it counts from the start.'),
      ),
      section('Predictions before and after', predictionChart(report, histogram)),
    ),
    lieLists(scene, report, lies),
  ];
}

function detail(scene: ModelScene, report: GamingReport): HTMLElement {
  const { model, answers, editor } = scene;
  const ask = () => editor?.send({ kind: 'explore-gaming', model: model.id });
  return live(
    () => [answers.gaming],
    () => {
      const answer = answers.gaming;
      if (answer.status === 'done') return answer.value && drawn(scene, report, answer.value);
      if (!editor) return undefined;
      if (answer.status === 'failed') return failure(answer.message, ask);
      if (answer.status === 'idle') ask();
      return working('Searching for the smallest lies', () => editor.send({ kind: 'cancel', what: 'gaming' }));
    },
  );
}

export function gaming(scene: ModelScene): Child {
  const { model, subject } = scene;
  const report = model.gaming;
  if (!report) return gamingSetUp(scene);
  const { figures, headline } = report;
  if (headline === undefined) {
    const reason = model.outscored ? 'for a candidate that lost its search' : 'yet';
    return scene.editor && paragraph(`Gaming has not been measured ${reason}.`);
  }
  const severity = subject.findings.find(({ rule }) => rule === 'gameable')?.severity ?? 'information';
  return [
    h('div', { class: 'marked verdict' }, severityIcon(severity), h('p', {}, headline)),
    figures && h('section', {}, totals(scene, figures)),
    columns(figures && byColumn(figures), assumptions(scene, report)),
    figures && detail(scene, report),
  ];
}
