import fc from 'fast-check';
import { expect, test } from 'vitest';
import { labelText, markdownText } from '../../src/extension/plain-text';

const PIECES = [
  '<img src=x onerror=alert(1)>',
  '[a](command:x)',
  '$(zap)',
  'https://a.b',
  '&lt;',
  ...'\\`*_|#$()[] a×',
];
const texts = fc.array(fc.constantFrom(...PIECES)).map((pieces) => pieces.join(''));

test('Markdown holds no bare punctuation, and reads as the text did', () => {
  const property = fc.property(texts, (text) => {
    expect(markdownText(text).replace(/\\./g, '')).toMatch(/^[a-z\d ×]*$/);
    expect(markdownText(text).replace(/\\(.)/g, '$1')).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test('a label holds no icon or link, and looks as the text did', () => {
  const property = fc.property(texts, (text) => {
    expect(labelText(text)).not.toMatch(/\$\(|\]\(/);
    expect(labelText(text).replaceAll('\u200b', '')).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test('a line break cannot start a block of its own', () => {
  expect([markdownText('a\r\n\nb'), labelText('a\u2028b')]).toEqual(['a b', 'a b']);
});
