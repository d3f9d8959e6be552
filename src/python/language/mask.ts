const STRING = String.raw`"""(?:\\[^]|[^\\])*?(?:"""|$(?![^]))|'''(?:\\[^]|[^\\])*?(?:'''|$(?![^]))|"(?:\\[^]|[^\\"\n])*"?|'(?:\\[^]|[^\\'\n])*'?`;
const TOKEN = new RegExp(String.raw`#.*|${STRING}|\\\r?\n|[\p{L}_][\p{L}\p{N}_]*|\d[\w]*\.?\w*|[^ \t]`, 'gmu');

/** Lines that IPython takes for itself: magics, shell commands and requests for help. */
const MAGIC = /(?:[%!?]|(?:pip|conda) +install\b|cd +[\w./~]|(?:ls|pwd)[ \t]*$|[\w.]+\?\??[ \t]*$)(?:.*\\\r?\n)*.*/my;
const TIMED = /%time[ \t]+(?=\S)/y;
const CAPTURED = /=[ \t]*[!%].*/y;
const BRACKETED_CONTEXT = / \(.{0,400}\)(?:\.\w| as )/y;
const LINE_END = /[ \t]*(?:[)#]|$)/my;

/**
 * Text of the same length that the grammar reads as Python does. It lacks `1.`, a bare `yield` and `with (a).b`,
 * takes `print` for a keyword, and knows no magics. Names and numbers are afterwards read from the real text.
 */
export function masked(text: string, magics: boolean): string {
  const tokens = new RegExp(TOKEN);
  const ahead = (pattern: RegExp, offset: number) => {
    pattern.lastIndex = offset;
    return pattern.exec(text)?.[0];
  };
  let [result, copied, depth, startsLine] = ['', 0, 0, true];
  const put = (offset: number, mask: string) => {
    result += text.slice(copied, offset) + mask;
    tokens.lastIndex = copied = offset + mask.length;
  };
  for (let match = tokens.exec(text); match; match = tokens.exec(text)) {
    const { 0: token, index } = match;
    const end = index + token.length;
    const timed = magics && startsLine ? ahead(TIMED, index) : undefined;
    const magic = magics && startsLine ? ahead(MAGIC, index) : undefined;
    const captured = magics && depth === 0 ? ahead(CAPTURED, index) : undefined;
    if (timed) put(index, '0;'.padEnd(timed.length));
    else if (magic) put(index, '_'.padEnd(magic.length));
    else if (captured) put(index, '=_'.padEnd(captured.length));
    else if (token === 'print' || (token === 'yield' && ahead(LINE_END, end) !== undefined)) put(index, '_____');
    else if (token === 'with' && ahead(BRACKETED_CONTEXT, end)) put(index, 'with+');
    else if (/^\d[\d_]*\.(?:[eE]\d*)?$/.test(token)) put(index, token.replace('.', '0'));
    else if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth = Math.max(0, depth - 1);
    startsLine = depth === 0 && (token === '\n' || token === '\r');
  }
  return (result + text.slice(copied)).replace(/\r(?!\n)/g, '\n');
}
