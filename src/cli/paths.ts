import { displayPath } from '../host/uri';
import type { Place } from '../protocol/report';

/** Relative to the current folder, with forward slashes. */
export function pathOf(uri: string): string {
  return displayPath(uri, process.cwd());
}

/** For a command that the user may paste into a shell. */
export function asArgument(path: string): string {
  return /^[\p{L}\p{N}_@%+=:,./-]+$/u.test(path) ? path : `'${path.replaceAll("'", `'\\''`)}'`;
}

/** `cars.model.yaml:6:5`, or `study.ipynb:cell 3:2:5`. */
export function addressOf({ uri, cell, range: { start } }: Place): string {
  return `${pathOf(uri)}${cell === undefined ? '' : `:cell ${cell}`}:${start.line}:${start.column}`;
}
