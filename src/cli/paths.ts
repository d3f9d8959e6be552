import { displayPath } from '../host/uri';
import type { Place } from '../protocol/report';

/** Relative to the current folder, with forward slashes. */
export function pathOf(uri: string): string {
  return displayPath(uri, process.cwd());
}

/** `cars.model.yaml:6:5`, or `study.ipynb:cell 3:2:5`. */
export function addressOf({ uri, cell, range: { start } }: Place): string {
  return `${pathOf(uri)}${cell === undefined ? '' : `:cell ${cell}`}:${start.line}:${start.column}`;
}
