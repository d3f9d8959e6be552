import { RULE_NAMES } from '../protocol/rule';
import type { IgnoreComment } from '../spec/reading';
import type { TextEdit } from '../text/edit';
import { LineIndex, type Location } from '../text/location';
import { newlineOf, skipBlanks, startsLine } from './lines';
import { formatOf, isDataConfig, isModelConfig } from './names';

const MARKER = 'robustlint-ignore';
/** Rules are parted by commas, or by blanks where the name is a real one, so that a reason may follow. */
const DIRECTIVE = new RegExp(
  String.raw`(?:#|//|/\*)[ \t]*${MARKER}(?![\w-])` +
    String.raw`(?:[: \t]+(\w[\w-]*(?:[ \t]*,[ \t]*\w[\w-]*|[ \t]+(?:${RULE_NAMES.join('|')})(?![\w-]))*))?`,
);

/** The ignore comments among `comments`, which are located in `text` and start at their comment sign. */
export function readIgnores(text: string, comments: readonly Location[]): IgnoreComment[] {
  if (!text.includes(MARKER)) return [];
  const lines = new LineIndex(text);
  return comments.flatMap((comment) => {
    const match = DIRECTIVE.exec(text.slice(comment.start, comment.end));
    if (!match) return [];
    const start = comment.start + match.index;
    return {
      rules: match.at(1)?.split(/[\s,]+/) ?? [],
      location: { ...comment, start, end: start + match[0].length },
      line: lines.position(start).line + (startsLine(text, comment.start) ? 1 : 0),
    };
  });
}

/**
 * The edit that silences a rule on a line (from 1) of a config, a script or a notebook cell. Undefined where no comment
 * can stand: in a continued line, in a long string, or in a JSON file that another program reads.
 */
export function ignoreEdit(uri: string, text: string, line: number, rule: string): TextEdit | undefined {
  const json = formatOf(uri) === 'json';
  if (json && !isModelConfig(uri) && !isDataConfig(uri)) return undefined;
  const lines = new LineIndex(text);
  const start = lines.offset({ line, column: 1 });
  const above = line > 1 ? lines.line(line - 1) : '';
  const insert = (at: number, added: string) => ({ location: { uri, start: at, end: at }, text: added });

  const existing = DIRECTIVE.exec(above);
  if (existing && /^\s*(#|\/[/*])/.test(above)) {
    const end = lines.offset({ line: line - 1, column: 1 }) + existing.index + existing[0].length;
    return insert(end, `${existing.at(1) ? ',' : ''} ${rule}`);
  }
  const inLongString = ['"""', "'''"].some((quotes) => text.slice(0, start).split(quotes).length % 2 === 0);
  if (inLongString || above.endsWith('\\')) return undefined;
  const indent = text.slice(start, skipBlanks(text, start));
  return insert(start, `${indent}${json ? '//' : '#'} ${MARKER} ${rule}${newlineOf(text)}`);
}
