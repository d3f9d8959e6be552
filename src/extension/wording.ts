// What hovers, hints and lenses say. Functions named for Markdown escape the user's text; the rest give plain text.
import { type Comparison, findComparison } from '../protocol/comparison';
import { fileName } from '../protocol/file-name';
import { familyText, penaltyText } from '../protocol/fit-wording';
import {
  capitalised,
  counted,
  formatFigure,
  formatNumber,
  formatPercent,
  formatRatio,
  listed,
} from '../protocol/format';
import { measureOf } from '../protocol/measure';
import { isAttacked } from '../protocol/reach';
import type { Finding, ModelReport } from '../protocol/report';
import { markdownText } from './plain-text';
import { type Ratio, rivalName } from './ratios';

const MOST_LISTED = 8;

function paragraphs(blocks: string[]): string {
  return blocks.filter((block) => block !== '').join('\n\n');
}

function tableMarkdown(heads: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map(markdownText).join(' | ')} |`;
  return [line(heads), `|:--|${'--:|'.repeat(heads.length - 1)}`, ...rows.map(line)].join('\n');
}

function comparisonMarkdown(model: ModelReport, other: Comparison): string {
  const { name, of } = measureOf(model);
  const row = (label: string, own: number, others: number) => [label, formatFigure(own), formatFigure(others)];
  const rows = [
    row(`${capitalised(name)} under attack`, of(model.attackedLoss), of(other.attackedLoss)),
    row(`${capitalised(name)} on clean rows`, of(model.heldOutLoss), of(other.heldOutLoss)),
    row('Sensitivity, predicted', model.sensitivity, other.sensitivity),
  ];
  if (model.verified && other.verified)
    rows.push(row('Sensitivity, retrained', model.verified.sensitivity, other.verified.sensitivity));
  // Cells have no padding in a hover.
  const pad = ([label, ...cells]: string[]) => [label, ...cells.map((cell) => `\u200b\u2003\u2003${cell}`)];
  return tableMarkdown(pad(['', 'This model', rivalName(other)]), rows.map(pad));
}

/** The editor shows the message itself. `link` opens the rule's page. */
export function findingMarkdown(finding: Finding, model: ModelReport | undefined, link: string): string {
  const comparison = findComparison(model, finding.comparison);
  return paragraphs([
    model && comparison ? comparisonMarkdown(model, comparison) : '',
    markdownText(finding.details.join(' ')),
    `[About ${finding.rule}](${link})`,
  ]);
}

/** For the parts that are written in one place: one in full, or several in brief. */
export function ratiosMarkdown(ratios: Ratio[]): string {
  const sentence = ({ part, value, comparison }: Ratio) => {
    const rival = rivalName(comparison).toLowerCase();
    const evidence = comparison.verifiedRatio === undefined ? 'predicted' : 'measured by retraining';
    return `With **${markdownText(part)}** the model is ${formatRatio(value)} as sensitive as ${rival} (${evidence}).`;
  };
  if (ratios.length === 1)
    return paragraphs([sentence(ratios[0]), comparisonMarkdown(ratios[0].model, ratios[0].comparison)]);
  const shown = ratios.toSorted((a, b) => b.value - a.value).slice(0, MOST_LISTED);
  const named = new Set(ratios.map(({ model }) => model)).size > 1;
  const items = shown.map((ratio) => `- ${sentence(ratio)}${named ? ` ${markdownText(`[${ratio.model.name}]`)}` : ''}`);
  return [
    ...items,
    ...(ratios.length > shown.length ? [`- ${ratios.length - shown.length} more in the dashboard.`] : []),
  ].join('\n');
}

/** A prediction is marked as one, since it can lie far from the measured ratio beside it. */
export function hintText(ratios: Ratio[]): string {
  const [{ value, comparison }] = ratios.toSorted((a, b) => b.value - a.value);
  const { change, verifiedRatio } = comparison;
  const ratio = (verifiedRatio === undefined ? '≈' : '') + formatRatio(value);
  if (ratios.length > 1) return `up to ${ratio}`;
  if (change.kind === 'drop-features') return ratio;
  // These follow a number, which a bare ratio would seem to continue.
  return `sensitivity ${ratio}${change.kind === 'set-degree' ? ` vs degree ${change.degree}` : ''}`;
}

function errors(model: ModelReport): string {
  const { name, of } = measureOf(model);
  const attacked = isAttacked(model) ? `, under attack ${formatFigure(of(model.attackedLoss))}` : '';
  const gamed = model.gaming?.figures ? ` · ${formatPercent(model.gaming.figures.share)} gameable` : '';
  return `${name} ${formatFigure(of(model.heldOutLoss))}${attacked}${gamed}`;
}

/** One line for the models that are fitted in one place. */
export function summaryText(models: ModelReport[]): string {
  const [best] = models.toSorted((a, b) => a.attackedLoss - b.attackedLoss);
  const caveats = `${best.unchecked ? 'Not checked yet · ' : ''}${best.recording === 'outdated' ? 'Out of date · ' : ''}`;
  if (models.length > 1) return `${caveats}${counted(models.length, 'model')} · best: ${errors(best)}`;
  return `${caveats}${errors(best)} · ${counted(best.rows, 'row')} · ${counted(best.terms, 'term')}`;
}

/** The model as it was understood. */
export function modelMarkdown(model: ModelReport): string {
  const tables = model.tables.map(
    ({ uri, role, rows }) =>
      `${counted(rows, role === 'test' ? 'test row' : 'row')} of ${model.recording ? 'a recorded run' : fileName(uri)}`,
  );
  const terms = model.basis.map(({ label }) => label);
  const facts = [
    ['Data', tables.join('; ')],
    ['Target', model.target + (model.positive === undefined ? '' : ` = ${model.positive}`)],
    [
      'Features',
      listed(
        model.features.map(({ name }) => name),
        2 * MOST_LISTED,
      ),
    ],
    ['Fit', [familyText(model), ...terms, counted(model.terms, 'term'), penaltyText(model)].join(', ')],
    ['Attack', `ε = ${formatNumber(model.attack.epsilon)}, norm ${model.attack.norm}, ${model.attack.budget} budget`],
  ];
  return paragraphs([
    markdownText(model.summary),
    facts.map(([label, text]) => `- **${label}:** ${markdownText(text)}`).join('\n'),
    markdownText(model.notes.join(' ')),
  ]);
}
