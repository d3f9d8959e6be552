import type { ReportData } from '../src/protocol/dashboard';
import { parameterField } from '../src/protocol/family';
import { counted } from '../src/protocol/format';
import { listingOf } from '../src/protocol/subjects';
import { noAnswers, noChoices, pathOf, type ModelScene, type Scene } from './scene';
import { h, type Child } from './ui/dom';
import { facts, note, paragraph, section } from './ui/parts';
import { VIEW_NAMES, VIEWS } from './views';
import { withoutModel } from './views/left-out';
import { modelList } from './views/model-list';

/** What a reviewer needs to repeat the analysis, at full precision. */
function record(scene: ModelScene, version: string): HTMLElement {
  const { uri, family, link, ridge, lasso, positive, attack, radius, seed, tables, verified } = scene.model;
  const settings = Object.entries({ link, ...parameterField(scene.model), ridge, lasso });
  const hashes = tables.map((table): [string, Child] => [
    table.role === 'test' ? 'Test table' : 'Training table',
    [pathOf(scene, table.uri), note('SHA-256 ', h('code', {}, table.sha256))],
  ]);
  return section(
    'Settings and inputs',
    facts([
      ['Model file', pathOf(scene, uri)],
      ...hashes,
      ['Family', [family, ...settings.map((setting) => setting.join(' '))].join(', ')],
      positive !== undefined && ['Positive class', positive],
      [
        'Attack',
        Object.entries(attack)
          .map(([key, value]) => `${key}: ${value}`)
          .join(', '),
      ],
      ['Attack radius', String(radius)],
      verified?.sampleRows !== undefined && ['Retrained on', `a sample of ${counted(verified.sampleRows, 'row')}`],
      ['Seed', String(seed)],
      ['Tool', `robustlint ${version}`],
    ]),
  );
}

function chapter(
  { complexity, gaming, budget, ...subject }: ReportData['subjects'][number],
  index: number,
  version: string,
): HTMLElement {
  const answers = noAnswers();
  if (complexity) answers.complexity = { status: 'done', value: complexity };
  if (gaming) answers.gaming = { status: 'done', value: gaming };
  if (budget) answers.budget = { status: 'done', value: budget };
  const scene: Scene = { subject, answers, choices: noChoices() };
  const article = (...content: Child[]) => h('article', { id: `model-${index}` }, h('h2', {}, subject.name), content);
  if (!subject.model) return article(withoutModel(scene));
  const modelScene = { ...scene, model: subject.model };
  const views = VIEW_NAMES.map((name) => {
    const content = VIEWS[name](modelScene);
    return (
      content &&
      h(
        'div',
        { class: 'view', 'data-view': name },
        name !== 'Overview' && h('p', { class: 'view-name' }, name),
        content,
      )
    );
  });
  return article(views, h('div', { class: 'view' }, record(modelScene, version)));
}

/** The offline page: every view of every model, one after another. */
export function report({ version, subjects }: ReportData): HTMLElement {
  const listings = subjects.map((subject) => listingOf(subject, subject.uri));
  return h(
    'main',
    {},
    h('h1', {}, 'Robustness report'),
    note(
      `Written by robustlint ${version}. It shows how each model’s error grows when an attacker nudges its inputs, what training against that attack would cost, and which parts of the model are the cause.`,
    ),
    subjects.length === 0 && paragraph('No model was found.'),
    subjects.length > 1 && [
      h('h2', {}, 'Models, worst first'),
      modelList(listings, ({ name }, index) => h('a', { href: `#model-${index}` }, name)),
    ],
    subjects.map((subject, index) => chapter(subject, index, version)),
  );
}
