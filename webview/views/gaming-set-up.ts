import { hasManyOutputs } from '../../src/protocol/family';
import { positiveCondition } from '../../src/protocol/gaming';
import { columnsOf } from '../../src/protocol/reach';
import type { FeatureReport } from '../../src/protocol/report';
import { type ClaimForm, draftOf, emptyForm, firstClaim, type GamingForm } from '../data/gaming-form';
import type { Editor, ModelScene } from '../scene';
import { h, type Child } from '../ui/dom';
import { live, refresh } from '../ui/live';
import { actions, columns, note, paragraph, section } from '../ui/parts';
import { button, checkbox, dropdown, textField } from '../ui/toolkit';

const DIRECTIONS = ['lower', 'higher'] as const;

type Edit = (change: () => void) => void;

function aimControls({ model }: ModelScene, form: GamingForm, edit: Edit): HTMLElement {
  const predicted = model.positive === undefined ? model.target : `probability of ${positiveCondition(model)}`;
  return section(
    'What do people want?',
    h(
      'div',
      { class: 'field' },
      dropdown(
        'Direction',
        DIRECTIONS.map((way) => `A ${way} ${predicted}`),
        DIRECTIONS.indexOf(form.wants),
        (index) => edit(() => (form.wants = DIRECTIONS[index])),
      ),
    ),
    textField('Threshold', form.threshold, (text) => edit(() => (form.threshold = text))),
    note('The prediction at which a no turns into a yes. Leave it empty for a price.'),
  );
}

function claimControls({ name, levels }: FeatureReport['columns'][number], claim: ClaimForm, edit: Edit): HTMLElement {
  const label = `Claim ${name} as`;
  const controls = levels
    ? h(
        'div',
        { class: 'field' },
        'Claimed as',
        dropdown(label, levels.map(String), levels.indexOf(claim.to ?? ''), (index) =>
          edit(() => (claim.to = levels[index])),
        ),
      )
    : h(
        'div',
        { class: 'fields' },
        textField('Up by', claim.up, (text) => edit(() => (claim.up = text))),
        textField('Down by', claim.down, (text) => edit(() => (claim.down = text))),
      );
  return h('div', { class: 'claim', role: 'group', 'aria-label': name }, controls);
}

function columnControls({ model }: ModelScene, form: GamingForm, edit: Edit): HTMLElement {
  const items = columnsOf(model).map((column) => {
    const { name, levels } = column;
    const choose = (isChosen: boolean) =>
      edit(() => (isChosen ? form.columns.set(name, firstClaim(levels)) : form.columns.delete(name)));
    const details = live(
      () => [form.columns.get(name)],
      () => {
        const claim = form.columns.get(name);
        return claim && claimControls(column, claim, edit);
      },
    );
    return h('li', {}, checkbox(name, form.columns.has(name), choose), details);
  });
  return section('What could they misreport?', h('ul', {}, items));
}

function submission({ model, answers }: ModelScene, editor: Editor, form: GamingForm): Child {
  const [wanted, answer] = [draftOf(form), answers.setUp];
  const write = () => 'draft' in wanted && editor.send({ kind: 'set-up-gaming', model: model.id, draft: wanted.draft });
  const home = model.source === 'python' ? 'pyproject.toml' : 'the config';
  const ready = answer.status === 'failed' ? answer.message : `It goes into ${home}, as one edit that can be undone.`;
  return [
    actions(
      button('Write the section', write, {
        primary: true,
        disabled: 'problem' in wanted || answer.status === 'working',
      }),
    ),
    h(
      'p',
      { role: 'status', class: answer.status !== 'failed' && 'note' },
      'problem' in wanted ? wanted.problem : ready,
    ),
  ];
}

/** For a model without a section. A report leaves it out. */
export function gamingSetUp(scene: ModelScene): Child {
  const { model, choices, answers, editor } = scene;
  if (!editor) return undefined;
  if (hasManyOutputs(model.family))
    return paragraph('Gaming needs one prediction to push up or down, and a multinomial model has one for each class.');
  const form = (choices.gaming ??= emptyForm(model));
  const names = new Set(columnsOf(model).map(({ name }) => name));
  for (const name of form.columns.keys()) if (!names.has(name)) form.columns.delete(name);
  const edit: Edit = (change) => {
    change();
    answers.setUp = { status: 'idle' };
    refresh();
  };
  return [
    section(
      'Who could gain by misreporting?',
      paragraph(
        'Say what people want from this model and what they could misreport. robustlint then counts who would get it, and finds the field most worth verifying.',
      ),
    ),
    columns(aimControls(scene, form, edit), columnControls(scene, form, edit)),
    live(
      () => [answers.setUp],
      () => submission(scene, editor, form),
    ),
  ];
}
