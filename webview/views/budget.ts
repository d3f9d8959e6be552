import { formatNumber } from '../../src/protocol/format';
import type { BudgetPoint } from '../../src/protocol/model';
import { reachExample } from '../../src/protocol/reach';
import { attackChart, defenceChart, OWN_LINE, RIVAL_LINES } from '../charts/budget-charts';
import { INK, legend, swatch } from '../charts/chart';
import { attackedAt, type Challenger, challengers, hardenedLoss, leadText, rivals, sliderStops } from '../data/budget';
import { alternativesOf } from '../data/effects';
import { formatError, measureLabel } from '../data/wording';
import type { ModelScene } from '../scene';
import { h, type Child } from '../ui/dom';
import { live, refresh } from '../ui/live';
import { actions, columns, failure, link, note, paragraph, section, shortened, table, working } from '../ui/parts';
import { button } from '../ui/toolkit';

function atSlider({ choices }: ModelScene, draw: (multiple: number) => Child): HTMLElement {
  return live(
    () => [choices.budget],
    () => draw(choices.budget),
  );
}

function slider(scene: ModelScene, stops: readonly number[]): HTMLElement {
  const { model, choices } = scene;
  const epsilon = (multiple: number) => `ε = ${formatNumber(multiple * model.attack.epsilon)}`;
  const move = (multiple: number) => {
    choices.budget = multiple;
    input.valueAsNumber = stops.indexOf(multiple);
    input.ariaValueText = epsilon(multiple);
    refresh();
  };
  const reset = () => {
    move(1);
    input.focus();
  };
  const input = h('input', {
    type: 'range',
    min: 0,
    max: stops.length - 1,
    value: stops.indexOf(choices.budget),
    'aria-label': 'Size of the attack',
    'aria-valuetext': epsilon(choices.budget),
    'data-key': 'slider',
    input: () => move(stops[input.valueAsNumber]),
  });
  const reading = (multiple: number) =>
    h(
      'p',
      { class: 'spread' },
      h('strong', {}, epsilon(multiple)),
      multiple === 1 ? h('span', { class: 'note' }, 'as configured') : link('Reset', reset),
    );
  return h(
    'div',
    { class: 'slider' },
    atSlider(scene, reading),
    input,
    atSlider(scene, (multiple) => note(`The attacker may move ${reachExample(model, multiple)}.`)),
  );
}

function standings(scene: ModelScene, others: readonly Challenger[]): HTMLElement {
  const { model } = scene;
  const name = (line: Parameters<typeof swatch>[0], text: string) => h('span', { class: 'marked' }, swatch(line), text);
  return atSlider(scene, (multiple) =>
    table(
      'Error under attack at this ε',
      ['Model', `${measureLabel(model)} at this ε`],
      [
        [name(OWN_LINE, 'Yours'), formatError(model, attackedAt(model, multiple), 4)],
        ...others.map(({ effect: { alternative, comparison } }, index) => [
          name(RIVAL_LINES[index], alternative),
          formatError(model, attackedAt(comparison, multiple), 4),
        ]),
      ],
    ),
  );
}

function leadSection(scene: ModelScene, others: Challenger[]): HTMLElement {
  const { model } = scene;
  const rows = others.map((other) => [other.effect.alternative, leadText(model, other)]);
  const widest = formatNumber(Math.max(...model.attackCurve.map(({ multiple }) => multiple)) * model.attack.epsilon);
  const title = 'Where another model is better';
  const none =
    model.comparisons.length > 0
      ? `None of the models that yours was compared with is better at any ε up to ${widest}.`
      : 'This model was not compared with any other.';
  return section(
    title,
    rows.length === 0
      ? paragraph(none)
      : [
          note(`Each has a lower error than yours under attacks of these sizes, from ε = 0 to ${widest}.`),
          shortened(scene, 'leads', rows, 5, (shown) => table(title, ['Model', 'Better at ε'], shown)),
        ],
  );
}

function measurements({ model }: ModelScene, points: readonly BudgetPoint[]): Child {
  const predicted = (epsilon: number) => formatError(model, hardenedLoss(model, epsilon / model.attack.epsilon), 4);
  const rows = points.map(({ epsilon, sensitivity }) => [
    formatNumber(epsilon),
    predicted(epsilon),
    sensitivity === undefined ? 'did not converge' : formatError(model, model.heldOutLoss + sensitivity, 4),
  ]);
  return table('Clean error after training against the attack', ['ε', 'Predicted', 'Measured'], rows);
}

function retraining({ model, answers: { budget }, editor }: ModelScene, range: number): Child {
  if (model.whyNotRetrainable) return note(`This curve cannot be measured: ${model.whyNotRetrainable}.`);
  if (!editor || budget.status === 'done') return undefined;
  const epsilons = [0.25, 0.5, 1, range / 2, range].map((multiple) => multiple * model.attack.epsilon);
  const retrain = () => editor.send({ kind: 'retrain', model: model.id, epsilons });
  if (budget.status === 'failed') return failure(budget.message, retrain);
  if (budget.status === 'working') return working('Retraining', () => editor.send({ kind: 'cancel', what: 'budget' }));
  return actions(button('Retrain at several ε', retrain, { primary: true }));
}

function defence(scene: ModelScene, range: number): Child {
  const { model, answers } = scene;
  const confirmed = model.verified ? [{ epsilon: model.attack.epsilon, sensitivity: model.verified.sensitivity }] : [];
  const points = answers.budget.status === 'done' ? answers.budget.value : confirmed;
  return [
    defenceChart(scene, range, points),
    legend(
      { label: 'Predicted', ...OWN_LINE },
      points.length > 0 && { label: 'Measured by retraining', shape: 'square', ink: INK.text },
    ),
    atSlider(scene, (multiple) =>
      paragraph(
        `At this ε it is predicted to go from ${formatError(model, model.heldOutLoss, 4)} to ${formatError(model, hardenedLoss(model, multiple), 4)}.`,
      ),
    ),
    points.length > 0 && measurements(scene, points),
    note('The prediction is exact only for small attacks, and tends to overstate large ones.'),
    retraining(scene, range),
  ];
}

export function budget(scene: ModelScene): Child {
  const {
    model,
    subject: { findings },
    answers,
    choices,
  } = scene;
  const leaders = challengers(model, alternativesOf(model, findings));
  const stops = sliderStops(model, leaders);
  const range = Math.max(...stops);
  const others = rivals(model, leaders, stops).slice(0, RIVAL_LINES.length);
  choices.budget = stops.findLast((multiple) => multiple <= choices.budget) ?? 1;
  return [
    slider(scene, stops),
    columns(
      h(
        'div',
        {},
        section('If the model is attacked', attackChart(scene, stops, others), standings(scene, others)),
        leadSection(scene, leaders),
      ),
      section(
        'If you train against the attack',
        live(
          () => [answers.budget],
          () => defence(scene, range),
        ),
      ),
    ),
  ];
}
