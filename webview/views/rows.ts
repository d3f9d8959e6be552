import { classifies } from '../../src/protocol/family';
import { rowNoun } from '../../src/protocol/file-name';
import { capitalised, formatCount, formatNumber, formatPercent, formatRatio } from '../../src/protocol/format';
import type { ExposedRow } from '../../src/protocol/model';
import type { ModelReport } from '../../src/protocol/report';
import { signed } from '../data/wording';
import { pathOf, type ModelScene } from '../scene';
import { h, type Child } from '../ui/dom';
import { note, paragraph, placeLink, section, shortened, table } from '../ui/parts';

const MOVES_SHOWN = 4;

function outcome({ family, target }: ModelReport, row: ExposedRow): string {
  return classifies(family)
    ? `The model gives its true class ${formatPercent(row.prediction)}`
    : `${target} is ${formatNumber(row.target, 4)}, predicted ${formatNumber(row.prediction)}`;
}

function rowName(uri: string, line: number): string {
  return `${capitalised(rowNoun(uri))} ${formatCount(line)}`;
}

/** A row of a table, with a figure beside its name. A click goes to its line. */
export function rowCard(
  scene: ModelScene,
  { uri, line }: { uri: string; line: number },
  figure: Child,
  ...content: Child[]
): HTMLElement {
  const [name, start] = [rowName(uri, line), { line, column: 1 }];
  // The editor cannot show a line of a binary file.
  const binary = rowNoun(uri) === 'row' || /\.gz$/i.test(uri);
  const opener = binary ? name : placeLink(scene, name, { uri, range: { start, end: start } });
  return h(
    'li',
    { class: opener === name ? 'card' : 'card clickable' },
    h('p', { class: 'spread' }, h('strong', {}, opener), h('span', {}, figure)),
    content,
  );
}

function card(scene: ModelScene, uri: string, row: ExposedRow): HTMLElement {
  const { line, timesMean, share } = row;
  const moves = row.moves.filter(({ change }) => change !== 0);
  const cells = moves
    .slice(0, MOVES_SHOWN)
    .map(({ column, value, change }) => [column, formatNumber(value, 5), signed(change)]);
  return rowCard(
    scene,
    { uri, line },
    `${formatRatio(timesMean)} the average`,
    note(`${outcome(scene.model, row)}. ${formatPercent(share)} of all the harm that the attack does.`),
    cells.length > 0 &&
      table(`Worst change to ${rowName(uri, line).toLowerCase()}`, ['Column', 'Value', 'Change'], cells),
    moves.length > MOVES_SHOWN && note('The other columns move less.'),
  );
}

export function rows(scene: ModelScene): Child {
  const { exposedRows, tables, attack } = scene.model;
  const training = tables.find(({ role }) => role === 'train');
  if (!training || exposedRows.length === 0) return paragraph('No row’s error changes when its inputs move.');
  return section(
    'The rows that the attack harms most',
    note(
      `The rows of ${pathOf(scene, training.uri)} whose error grows fastest when their inputs move, each with the change that hurts most at ε = ${formatNumber(attack.epsilon)}. One that stands far above the rest is often a typo.`,
    ),
    shortened(scene, 'rows', exposedRows, 6, (shown) =>
      h(
        'ol',
        { class: 'cards' },
        shown.map((row) => card(scene, training.uri, row)),
      ),
    ),
  );
}
