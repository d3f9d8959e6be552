import { findComparison } from '../../src/protocol/comparison';
import { listed } from '../../src/protocol/format';
import type { Omission } from '../../src/protocol/report';
import { pathOf, type Scene } from '../scene';
import { h, type Child } from '../ui/dom';
import { severityIcon } from '../ui/icons';
import { note, paragraph, section } from '../ui/parts';
import { findingList, where } from './findings';

function item(label: string, text: string, source?: Child): HTMLElement {
  const body = h('div', {}, paragraph(h('strong', {}, `${label}. `), text), source && note(source));
  return h('li', { class: 'marked' }, severityIcon('partial'), body);
}

function unsavedItem(scene: Scene, uri: string): HTMLElement {
  const isTable = scene.subject.model?.tables.some((table) => table.uri === uri);
  const effect = isTable
    ? 'They were not analysed: the figures and lines are those of the file on disk.'
    : 'The file on disk may give another result.';
  return item('Unsaved', `${pathOf(scene, uri)} had unsaved edits. ${effect}`);
}

function items(scene: Scene): HTMLElement[] {
  const { model, findings, omissions, silenced, rulesOff, unsaved } = scene.subject;
  const placed = (label: string, { message, place, rule }: Omission & { rule?: string }) =>
    item(label, message, [where(scene, place), rule !== undefined && ` · ${rule}`]);
  // The dashboard has these a click away, in Features.
  const settled = scene.editor ? [] : findings.filter(({ comparison }) => findComparison(model, comparison)?.settledBy);
  return [
    ...unsaved.map((uri) => unsavedItem(scene, uri)),
    ...omissions.map((omission) => placed('Not analysed', omission)),
    ...silenced.map((each) =>
      placed(each.by === 'comment' ? `Ignored ${each.severity}` : `Held back from ${each.severity} by a setting`, each),
    ),
    ...settled.map((finding) => placed('Held back', finding)),
    ...(rulesOff.length > 0 ? [item('Turned off', `${listed(rulesOff, rulesOff.length)} did not run.`)] : []),
  ];
}

/** All that was ignored, turned off, held back, unsaved or not analysed, so that the verdict is not taken for more than it is. */
export function leftOut(scene: Scene): HTMLElement | false {
  const all = items(scene);
  return all.length > 0 && section('What the verdict leaves out', h('ul', { class: 'findings left-out' }, all));
}

/** In place of the views, for a file whose model has no figures. */
export function withoutModel(scene: Scene): HTMLElement {
  const { findings } = scene.subject;
  const isBroken = findings.some(({ severity }) => severity === 'error');
  const all = items(scene);
  return section(
    `This model ${isBroken ? 'could not be' : 'was not'} analysed`,
    findings.length > 0 && findingList(scene, findings),
    all.length > 0 && h('ul', { class: 'findings left-out' }, all),
  );
}
