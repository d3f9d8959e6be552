import type { Trial } from '../../src/protocol/dashboard';
import { capitalised, formatCount, formatNumber, formatPercent } from '../../src/protocol/format';
import { gamingChange, isEasierToGame } from '../../src/protocol/gaming';
import { measureOf } from '../../src/protocol/measure';
import type { Figures } from '../../src/protocol/model';
import { hardenedLoss } from '../data/budget';
import { ABSENT, changesOf, draftFor, PRESENT, switchKernel, type Draft } from '../data/draft';
import { conclusionOf, rowsHeldOutBy, testRowsOf } from '../data/trial';
import { errorOf, formatError, signed } from '../data/wording';
import type { Editor, ModelScene } from '../scene';
import { h, type Child } from '../ui/dom';
import { live, refresh } from '../ui/live';
import { actions, failure, note, paragraph, section, table, working } from '../ui/parts';
import { button, checkbox, dropdown, textField } from '../ui/toolkit';

/** Lets a number be typed in full before a model is fitted for it. */
const QUIET_MS = 150;
const HIGHER_DEGREES = 2;
const FEW_FEATURES = 12;

type Edit = (change: () => void) => void;

function basisControls({ model }: ModelScene, draft: Draft, edit: Edit): Child {
  const several = model.basis.length > 1;
  return model.basis.map(({ type, label, degree = PRESENT, place }, entry) => {
    const set = (chosen: number) => edit(() => (draft.degrees[entry] = chosen));
    if (type !== 'polynomial')
      return checkbox(capitalised(label), draft.degrees[entry] !== ABSENT, (kept) => set(kept ? PRESENT : ABSENT));
    const name = several ? `Degree on line ${place.range.start.line}` : 'Degree';
    const options = Array.from({ length: degree + HIGHER_DEGREES }, (_, index) =>
      index === 0 ? '1 (no polynomial)' : String(index + 1),
    );
    return h(
      'div',
      { class: 'field' },
      name,
      dropdown(name, options, draft.degrees[entry] - 1, (index) => set(index + 1)),
    );
  });
}

/** A long list scrolls by itself, so that the result stays in view, and can be searched. */
function featureControls({ model: { features } }: ModelScene, draft: Draft, edit: Edit): Child {
  const boxes = features.map(({ name }) =>
    checkbox(name, !draft.dropped.has(name), (kept) =>
      edit(() => (kept ? draft.dropped.delete(name) : draft.dropped.add(name))),
    ),
  );
  if (boxes.length <= FEW_FEATURES) return h('div', { class: 'choices' }, boxes);
  const filter = (text: string) =>
    boxes.forEach((box, index) => (box.hidden = !features[index].name.toLowerCase().includes(text.toLowerCase())));
  return [textField('Find a feature', '', filter), h('div', { class: 'choices scrolling' }, boxes)];
}

function controls(scene: ModelScene, draft: Draft, edit: Edit): HTMLElement {
  const { model } = scene;
  const quadratic = model.basis.length === 0 && !model.kernel;
  return h(
    'div',
    {},
    section(
      'Model',
      h(
        'div',
        { class: 'choices' },
        model.kernel &&
          checkbox(`Kernel (${model.kernel.type})`, draft.kernel, (kept) =>
            edit(() => switchKernel(model, draft, kept)),
          ),
        quadratic &&
          checkbox('Add terms of degree 2', draft.quadratic, (added) => edit(() => (draft.quadratic = added))),
        basisControls(scene, draft, edit),
      ),
      h(
        'div',
        { class: 'fields' },
        live(
          () => [draft.kernel],
          () => textField('Ridge', draft.ridge, (text) => edit(() => (draft.ridge = text))),
        ),
        textField('Smoothing noise', draft.sigma, (text) => edit(() => (draft.sigma = text))),
      ),
      model.source === 'python' && note('Ridge is per row: scikit-learn’s alpha ÷ rows, or 1 ÷ (C × rows).'),
    ),
    section('Features', featureControls(scene, draft, edit)),
  );
}

function sideBySide({ model }: ModelScene, trial: Trial | undefined): HTMLElement {
  const measure = measureOf(model).name;
  const cost = (figures: Figures) => errorOf(model, hardenedLoss(figures)) - errorOf(model, figures.heldOutLoss);
  const now = { figures: model, rows: model.rows, testRows: testRowsOf(model), gaming: model.gaming?.figures };
  const lines: [string, (each: Pick<Trial, 'figures' | 'rows' | 'testRows' | 'gaming'>) => string][] = [
    [`Clean ${measure}`, ({ figures }) => formatError(model, figures.heldOutLoss, 4)],
    [`Attacked ${measure}`, ({ figures }) => formatError(model, figures.attackedLoss, 4)],
    ['Cost to defend', ({ figures }) => signed(cost(figures), (size) => formatNumber(size, 2))],
    ['Terms', ({ figures }) => formatCount(figures.terms)],
  ];
  if (model.gaming?.figures) lines.push(['Share gamed', ({ gaming }) => (gaming ? formatPercent(gaming.share) : '–')]);
  if (trial && trial.rows !== model.rows) lines.push(['Rows', ({ rows }) => formatCount(rows)]);
  if (trial && trial.testRows !== now.testRows) lines.push(['Test rows', ({ testRows = 0 }) => formatCount(testRows)]);
  const rows = lines.map(([name, cell]) => [name, cell(now), trial ? h('strong', {}, cell(trial)) : '–']);
  return table('The changed model beside yours', ['Predicted', 'Now', 'What if'], rows);
}

function conclusion({ model }: ModelScene, trial: Trial): Child {
  const { verdict, evidence, rows } = conclusionOf(model, trial);
  const [before, after] = [model.gaming?.figures, trial.gaming];
  const dropped = trial.changes.flatMap((change) => (change.kind === 'drop-features' ? change.names : []));
  return [
    h('p', { role: 'status' }, h('strong', {}, verdict), evidence),
    rows !== undefined && paragraph(rows),
    before &&
      after &&
      isEasierToGame(before, after) &&
      paragraph(h('strong', {}, 'Easier to game'), `: ${gamingChange(before, after)}.`),
    !trial.applicable &&
      note('This cannot be written as an edit of the file, so make it by hand. ', rowsHeldOutBy(model, dropped)),
  ];
}

function outcome(scene: ModelScene, editor: Editor, draft: Draft): Child {
  const { model, answers, choices } = scene;
  const wanted = changesOf(model, draft);
  const changes = 'changes' in wanted ? wanted.changes : [];
  const answer = answers.trial;
  const trial =
    answer.status === 'done' && JSON.stringify(answer.value.changes) === JSON.stringify(changes)
      ? answer.value
      : undefined;
  const status = (): Child => {
    if ('problem' in wanted) return h('p', { role: 'status' }, wanted.problem);
    if (changes.length === 0) return paragraph('Change a control to see what it would do.');
    if (trial) return conclusion(scene, trial);
    if (answer.status === 'failed')
      return failure(answer.message, () => editor.send({ kind: 'try', model: model.id, changes }));
    return working('Fitting', () => editor.send({ kind: 'cancel', what: 'trial' }));
  };
  const reset = () => {
    choices.draft = draftFor(model);
    refresh();
  };
  return [
    sideBySide(scene, trial),
    h('div', { class: 'outcome' }, status()),
    actions(
      button('Apply to file', () => editor.send({ kind: 'apply-trial' }), {
        primary: true,
        disabled: !trial?.applicable,
      }),
      button('Reset', reset, { disabled: 'changes' in wanted && changes.length === 0 }),
    ),
  ];
}

let pendingRequest: number | undefined;

function workbench(scene: ModelScene, editor: Editor, draft: Draft): HTMLElement {
  const { model, answers } = scene;
  const request = () => {
    const wanted = changesOf(model, draft);
    answers.trial = { status: 'idle' };
    clearTimeout(pendingRequest);
    if ('problem' in wanted || wanted.changes.length === 0) return;
    pendingRequest = setTimeout(() => editor.send({ kind: 'try', model: model.id, changes: wanted.changes }), QUIET_MS);
  };
  const edit: Edit = (change) => {
    change();
    request();
    refresh();
  };
  request();
  const result = live(
    () => [answers.trial],
    () => outcome(scene, editor, draft),
    'result',
  );
  return h('div', { class: 'columns' }, result, controls(scene, draft, edit));
}

export function whatIf(scene: ModelScene): Child {
  const { model, choices, editor } = scene;
  const draft = () => (choices.draft = draftFor(model, choices.draft));
  return (
    editor &&
    live(
      () => [draft()],
      () => workbench(scene, editor, draft()),
    )
  );
}
