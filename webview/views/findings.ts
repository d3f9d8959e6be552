import type { Finding, Place } from '../../src/protocol/report';
import { pathOf, type Scene } from '../scene';
import { h, type Child } from '../ui/dom';
import { severityIcon } from '../ui/icons';
import { actions, disclosure, note, paragraph, placeLink, shortened } from '../ui/parts';
import { button } from '../ui/toolkit';

export function where(scene: Scene, place: Place): Child {
  const file = pathOf(scene, place.uri).replace(/.*\//, '');
  const cell = place.cell === undefined ? '' : ` cell ${place.cell},`;
  return placeLink(scene, `${file},${cell} line ${place.range.start.line}`, place);
}

function findingItem(scene: Scene, finding: Finding, index: number): HTMLElement {
  const { editor, subject } = scene;
  const { id, message, place, details, related, proposals, rule } = finding;
  const more = [
    details.map((text) => note(text)),
    related.map((other) => note(other.message, ' (', where(scene, other.place), ')')),
  ].flat();
  const fixes =
    editor &&
    proposals.map((title, rank) =>
      button(title, () => editor.send({ kind: 'fix', uri: subject.uri, finding: id, title }), {
        primary: index + rank === 0,
      }),
    );
  return h(
    'li',
    { class: 'marked' },
    severityIcon(finding.severity === 'hint' ? 'partial' : finding.severity),
    h(
      'div',
      {},
      paragraph(message),
      note(where(scene, place), ' · ', h('span', { class: 'unbroken' }, rule)),
      more.length > 0 && disclosure(scene, `finding ${id}`, 'Why', more),
      proposals.length > 0 && (fixes ? actions(fixes) : note(`Proposed: ${proposals.join('; or: ')}`)),
    ),
  );
}

/** Each with a link to its cause, and its fixes. A report lists them all. */
export function findingList(scene: Scene, findings: Finding[]): Child {
  const list = (shown: Finding[]) =>
    h(
      'ul',
      { class: 'findings' },
      shown.map((finding, index) => findingItem(scene, finding, index)),
    );
  return scene.editor ? shortened(scene, 'findings', findings, 2, list) : list(findings);
}
