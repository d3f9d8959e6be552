/** Strings become text nodes and nothing here parses markup, so the user's text stays text. */
export type Child = Node | string | false | undefined | readonly Child[];

/** Attributes by name; a function is a listener for the event of that name. */
type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => void)>;

export function nodesOf(child: Child): (Node | string)[] {
  if (child === false || child === undefined) return [];
  return typeof child === 'string' || child instanceof Node ? [child] : child.flatMap(nodesOf);
}

export function configure<E extends Element>(element: E, attributes: Attributes, ...children: Child[]): E {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...nodesOf(children));
  return element;
}

export function h<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, attributes: Attributes, ...children: Child[]) {
  return configure(document.createElement(tag), attributes, ...children);
}

export function svg(tag: keyof SVGElementTagNameMap, attributes: Attributes, ...children: Child[]): SVGElement {
  return configure(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, ...children);
}

const STEPS = new Map([
  ['ArrowLeft', -1],
  ['ArrowUp', -1],
  ['ArrowRight', 1],
  ['ArrowDown', 1],
]);

/** Makes the items one stop for the Tab key, with the arrow keys, Home and End moving among them. */
export function rove(items: readonly (HTMLElement | SVGElement)[], start = 0): void {
  const rest = (at: number) => items.forEach((item, index) => (item.tabIndex = index === at ? 0 : -1));
  rest(start);
  items.forEach((item, index) => {
    item.addEventListener('focus', () => rest(index));
    item.addEventListener('keydown', (event) => {
      const { key } = event as KeyboardEvent;
      const step = key === 'Home' ? -index : key === 'End' ? -1 - index : STEPS.get(key);
      if (step === undefined) return;
      event.preventDefault();
      items.at((index + step) % items.length)?.focus();
    });
  });
}
