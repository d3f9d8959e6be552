import { formatNumber } from '../../src/protocol/format';
import { isAttacked, reachExample } from '../../src/protocol/reach';
import { markOf, summaryOf } from '../../src/protocol/subjects';
import { effectBars, isRated } from '../charts/effect-charts';
import { effectsOf, onePerPart } from '../data/effects';
import { errorChange, errorOf, formatChange, formatError, measureLabel, NOT_ATTACKED, signed } from '../data/wording';
import type { ModelScene } from '../scene';
import { h, type Child } from '../ui/dom';
import { severityIcon } from '../ui/icons';
import { columns, note, section, shortened, tiles } from '../ui/parts';
import { analysed } from './analysed';
import { findingList } from './findings';
import { leftOut } from './left-out';

function headline({ model }: ModelScene): Child {
  const { heldOutLoss: clean, attackedLoss, verified, tables, attack } = model;
  const cost = errorOf(model, clean + (verified ?? model).sensitivity) - errorOf(model, clean);
  const title = `${measureLabel(model)} of ${model.target}`;
  const rows = tables.some(({ role }) => role === 'test') ? 'test rows' : 'held out';
  if (!isAttacked(model))
    return section(title, tiles([['Clean', formatError(model, clean), rows]]), note(NOT_ATTACKED));
  return section(
    title,
    tiles([
      ['Clean', formatError(model, clean), rows],
      ['Attacked', formatError(model, attackedLoss), formatChange(errorChange(model, clean, attackedLoss))],
      ['Cost to defend', signed(cost, (size) => formatNumber(size, 2)), verified ? 'retrained' : 'predicted'],
    ]),
    note(
      `The attack (ε = ${formatNumber(attack.epsilon)}) may move ${reachExample(model)}. `,
      'Training against it costs accuracy on clean data: that cost is the model’s ',
      h('em', {}, 'sensitivity'),
      '.',
    ),
  );
}

function causes(scene: ModelScene): Child {
  const {
    model,
    subject: { findings },
  } = scene;
  const effects = onePerPart(effectsOf(model, findings), findings).filter(isRated);
  return (
    effects.length > 0 &&
    section(
      'What makes it sensitive',
      note('Sensitivity with each part, against without it.', scene.editor && ' Click one to go to its line.'),
      shortened(scene, 'causes', effects, 8, (shown) => effectBars(scene, shown)),
    )
  );
}

export function overview(scene: ModelScene): Child {
  const { model, subject } = scene;
  const findings = subject.findings.filter(({ severity }) => severity !== 'hint');
  return [
    h('div', { class: 'marked verdict' }, severityIcon(markOf(subject)), h('p', {}, summaryOf(subject))),
    columns(
      h('div', { class: 'glance' }, headline(scene), causes(scene)),
      findings.length > 0 && section('What to change', findingList(scene, findings)),
      !model.unchecked && leftOut(scene),
      ...analysed(scene),
    ),
  ];
}
