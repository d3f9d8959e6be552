const WINDOW = 100;
const END_OF_FILE = '\uffff';

/**
 * The fingerprint by which GitHub follows an alert from one commit to the next, for each line from 1. It must equal
 * what GitHub's upload action works out: the 100 UTF-16 units from the start of the line, less spaces and tabs, as the
 * digits of a number in base 37 modulo 2⁶⁴, and how many lines so far have begun so.
 */
export function lineHashes(text: string): (line: number) => string | undefined {
  const squeezed = text.replace(/\r\n?/g, '\n').replace(/[ \t]/g, '') + END_OF_FILE;
  const starts = [0, ...Array.from(squeezed.matchAll(/\n/g), ({ index }) => index + 1)];
  return (line) => {
    if (line > starts.length) return undefined;
    const window = squeezed.slice(starts[line - 1], starts[line - 1] + WINDOW);
    const occurrence = starts.slice(0, line).filter((start) => squeezed.startsWith(window, start)).length;
    const digits = window.padEnd(WINDOW, '\0').split('');
    const hash = digits.reduce((sum, digit) => BigInt.asUintN(64, 37n * sum + BigInt(digit.charCodeAt(0))), 0n);
    return `${hash.toString(16)}:${occurrence}`;
  };
}
