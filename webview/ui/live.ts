import { h, nodesOf, type Child } from './dom';

interface Region {
  inputs: (element: HTMLElement) => unknown[];
  draw: (element: HTMLElement) => Child;
  drawnFor?: unknown[];
}

const regions = new WeakMap<Element, Region>();

/** A part of the page that is drawn again only when one of its inputs changes, so a control in use stays put. */
export function live(inputs: Region['inputs'], draw: Region['draw'], className = 'contents'): HTMLElement {
  const element = h('div', { class: className, 'data-live': true });
  regions.set(element, { inputs, draw });
  return element;
}

function redrawStale(): boolean {
  let redrawn = false;
  for (const element of document.querySelectorAll<HTMLElement>('[data-live]')) {
    const region = regions.get(element);
    if (!region || !element.isConnected) continue;
    const inputs = region.inputs(element);
    if (region.drawnFor?.every((input, index) => Object.is(input, inputs[index]))) continue;
    region.drawnFor = inputs;
    element.replaceChildren(...nodesOf(region.draw(element)));
    redrawn = true;
  }
  return redrawn;
}

/** Brings every region up to date. The scroll position stays, and the focus returns to the same `data-key`. */
export function refresh(): void {
  const focused = document.hasFocus() ? document.activeElement : null;
  const scrolled = window.scrollY;
  if (!redrawStale()) return;
  // A region may have drawn further regions. The bound ends a contest between a chart's width and the scroll bar.
  for (let depth = 0; depth < 6 && redrawStale(); depth++);
  window.scrollTo({ top: scrolled });
  const key = focused?.isConnected ? undefined : focused?.getAttribute('data-key');
  if (key) document.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}
