import { formatCount } from '../../src/protocol/format';
import type { Place } from '../../src/protocol/report';
import type { Scene } from '../scene';
import { h, type Child } from './dom';
import { live, refresh } from './live';
import { button, spinner } from './toolkit';

export function section(title: string, ...content: Child[]): HTMLElement {
  return h('section', {}, h('h3', {}, title), content);
}

/** Side by side where there is room. */
export function columns(...content: Child[]): HTMLElement {
  return h('div', { class: 'columns' }, content);
}

export function paragraph(...content: Child[]): HTMLElement {
  return h('p', {}, content);
}

export function note(...content: Child[]): HTMLElement {
  return h('p', { class: 'note' }, content);
}

export function actions(...content: Child[]): HTMLElement {
  return h('div', { class: 'actions' }, content);
}

export function link(text: string, click: () => void, title?: string): HTMLElement {
  return h('button', { class: 'link', type: 'button', 'data-key': `link ${text}`, title, click }, text);
}

/** Goes to the place in the editor. In a report it is plain text. */
export function placeLink({ editor }: Scene, text: string, place: Place): Child {
  return editor
    ? link(text, () => editor.send({ kind: 'reveal', place }), `Go to line ${place.range.start.line}`)
    : text;
}

/** Pairs of a name and what it is. */
export function facts(entries: readonly (false | undefined | [string, Child])[]): HTMLElement {
  const pairs = entries.map((entry) => entry && [h('dt', {}, entry[0]), h('dd', {}, entry[1])]);
  return h('dl', { class: 'facts' }, pairs);
}

/** Large figures side by side, each with a label above and a caption below. */
export function tiles(entries: readonly (false | [label: string, figure: string, caption: string])[]): HTMLElement {
  const items = entries
    .filter((entry) => entry !== false)
    .map(([label, figure, caption]) =>
      h('div', {}, h('dt', {}, label), h('dd', { class: 'figure' }, figure), h('dd', { class: 'note' }, caption)),
    );
  return h('dl', { class: 'tiles' }, items);
}

/** The first cell of a row is its heading, and the rest are figures. */
export function table(label: string, headings: readonly string[], rows: readonly Child[][]): HTMLElement {
  const head = h(
    'tr',
    {},
    headings.map((heading) => h('th', { scope: 'col' }, heading)),
  );
  const body = rows.map(([name, ...cells]) =>
    h(
      'tr',
      {},
      h('th', { scope: 'row' }, name),
      cells.map((cell) => h('td', {}, cell)),
    ),
  );
  const crowded = headings.length > 3 && body.some(({ cells }) => /\S{14}/.test(cells[0].textContent));
  return h(
    'table',
    { 'aria-label': label, class: crowded ? 'wide crowded' : headings.length > 2 && 'wide' },
    h('thead', {}, head),
    h('tbody', {}, body),
  );
}

/** Something that the reader opens, and that stays open through updates. A report shows it from the start. */
export function disclosure({ editor, choices }: Scene, key: string, title: string, content: Child): Child {
  if (!editor) return content;
  const toggle = () => (details.open ? choices.opened.add(key) : choices.opened.delete(key));
  const summary = h('summary', { 'data-key': key }, title);
  const details = h('details', { open: choices.opened.has(key), toggle }, summary, content);
  return details;
}

/** The first `most` items, and a link that shows the rest unless those are only a few. */
export function shortened<T>(scene: Scene, key: string, items: T[], most: number, draw: (shown: T[]) => Child): Child {
  if (items.length <= most * 1.25) return draw(items);
  const { opened } = scene.choices;
  const toggle = () => {
    if (!opened.delete(key)) opened.add(key);
    refresh();
  };
  return live(
    () => [opened.has(key)],
    () => {
      const all = opened.has(key);
      const label = all ? 'Show fewer' : `Show all ${formatCount(items.length)}`;
      return [
        draw(all ? items : items.slice(0, most)),
        h('button', { class: 'link more', type: 'button', 'data-key': key, click: toggle }, label),
        !all && h('p', { class: 'note print-only' }, `The first ${most} of ${formatCount(items.length)}.`),
      ];
    },
  );
}

export function working(what: string, cancel: () => void): HTMLElement {
  return h('div', { class: 'working' }, spinner(), h('span', { role: 'status' }, `${what}…`), link('Cancel', cancel));
}

export function failure(message: string, retry: () => void): Child {
  return [h('p', { role: 'status' }, message), actions(button('Try again', retry))];
}
