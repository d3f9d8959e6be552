import type { Mark } from '../../src/protocol/dashboard';
import { svg } from './dom';

const CIRCLE = 'M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 1 0 0-13z';
const TICK = `${CIRCLE}M5 8.2l2.1 2.1L11 6`;

/** Each has its own shape, so that colour only repeats what the shape says. */
const ICONS: Record<Mark, { label: string; path: string }> = {
  error: { label: 'Error', path: `${CIRCLE}M5.5 5.5l5 5M10.5 5.5l-5 5` },
  warning: { label: 'Warning', path: 'M8 1.8L14.6 14H1.4zM8 6v4.2M8 11.3v1.3' },
  information: { label: 'Information', path: `${CIRCLE}M8 4.4v1.3M8 7v4.6` },
  hint: { label: 'No warning', path: TICK },
  none: { label: 'No warning', path: TICK },
  partial: { label: 'Not a full check', path: `${CIRCLE}M5 8h6` },
  unchecked: { label: 'Not checked yet', path: `${CIRCLE}M8 4.4V8l2.6 1.6` },
};

export function severityIcon(severity: Mark): SVGElement {
  const { label, path } = ICONS[severity];
  const attributes = { class: `icon ${severity}`, viewBox: '0 0 16 16', role: 'img', 'aria-label': label };
  return svg('svg', attributes, svg('title', {}, label), svg('path', { d: path }));
}
