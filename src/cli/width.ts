import { eastAsianWidth } from 'get-east-asian-width';

const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;

/** The number of terminal cells that `plain` text takes. */
export function widthOf(text: string): number {
  let width = 0;
  for (const character of text) {
    const code = character.codePointAt(0) ?? 0;
    width += code < 0x300 ? 1 : ZERO_WIDTH.test(character) ? 0 : eastAsianWidth(code);
  }
  return width;
}

/** The longest run of the first characters that fits. */
function fitting(characters: string[], room: number): string[] {
  let used = 0;
  const over = characters.findIndex((character) => (used += widthOf(character)) > room);
  return over < 0 ? characters : characters.slice(0, over);
}

export function cutEnd(text: string, room: number): string {
  return widthOf(text) <= room ? text : `${fitting(Array.from(text), room - 1).join('')}…`;
}

export function cutStart(text: string, room: number): string {
  if (widthOf(text) <= room) return text;
  const kept = fitting(Array.from(text).reverse(), room - 1);
  return `…${kept.reverse().join('')}`;
}

/** Breaks between words. */
export function wrap(text: string, room = Infinity): string[] {
  const [first, ...words] = text.split(' ');
  const lines = [first];
  let used = widthOf(first);
  for (const word of words) {
    used += 1 + widthOf(word);
    if (used <= room) lines[lines.length - 1] += ` ${word}`;
    else {
      lines.push(word);
      used = widthOf(word);
    }
  }
  return lines;
}
