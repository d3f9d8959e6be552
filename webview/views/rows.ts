import { classifies } from '../../src/protocol/family';
import { rowNoun } from '../../src/protocol/file-name';
import { capitalised, formatCount, formatNumber, formatPercent, formatRatio } from '../../src/protocol/format';
import type { ExposedRow } from '../../src/protocol/model';
import type { ModelReport } from '../../src/protocol/report';
import { signed } from '../data/wording';
import { pathOf, type ModelScene } from '../scene';
import { h, type Child } from '../ui/dom';
import { live } from '../ui/live';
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

/** What a card says of one row of a table. */
export interface RowCard {
  line: number;
  /** Beside the row's name. */
  figure: Child;
  content: Child;
}

/** A click on a card goes to its line. While the table has unsaved edits that line is not known, so none is named. */
export function rowCards<Row>(
  scene: ModelScene,
  key: string,
  uri: string,
  all: Row[],
  describe: (row: Row) => RowCard,
): Child {
  const isEdited = () => scene.editor?.isEdited(uri) === true;
  // The editor cannot show a line of a binary file.
  const binary = rowNoun(uri) === 'row' || /\.gz$/i.test(uri);
  const draw = ({ line, figure, content }: RowCard) => {
    const [name, start] = [isEdited() ? 'A saved row' : rowName(uri, line), { line, column: 1 }];
    const opener = binary || isEdited() ? name : placeLink(scene, name, { uri, range: { start, end: start } });
    return h(
      'li',
      { class: opener === name ? 'card' : 'card clickable' },
      h('p', { class: 'spread' }, h('strong', {}, opener), h('span', {}, figure)),
      content,
    );
  };
  const warning = `${pathOf(scene, uri)} has unsaved edits, and these rows are from the file on disk. Save it to see their lines.`;
  return live(
    () => [isEdited()],
    () => [
      isEdited() && h('p', { role: 'status' }, warning),
      shortened(scene, key, all, 6, (shown) => h('ol', { class: 'cards' }, shown.map(describe).map(draw))),
    ],
  );
}

function card(scene: ModelScene, row: ExposedRow): RowCard {
  const { line, timesMean, share } = row;
  const moves = row.moves.filter(({ change }) => change !== 0);
  const cells = moves
    .slice(0, MOVES_SHOWN)
    .map(({ column, value, change }) => [column, formatNumber(value, 5), signed(change)]);
  const content = [
    note(`${outcome(scene.model, row)}. ${formatPercent(share)} of all the harm that the attack does.`),
    cells.length > 0 && table('The change that hurts this row most', ['Column', 'Value', 'Change'], cells),
    moves.length > MOVES_SHOWN && note('The other columns move less.'),
  ];
  return { line, figure: `${formatRatio(timesMean)} the average`, content };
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
    rowCards(scene, 'rows', training.uri, exposedRows, (row) => card(scene, row)),
  );
}
