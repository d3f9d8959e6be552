import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf } from '../../src/cli/formats/excerpt';
import { plain, plainJson } from '../../src/cli/plain';
import { widthOf } from '../../src/cli/width';
import { LineIndex } from '../../src/text/location';

function excerpt(before, token, after, room = 60) {
  const lines = new LineIndex(before + token + after);
  return excerptOf(lines, lines.range({ start: before.length, end: before.length + token.length }), room);
}

test.each([
  ['tabs', '\tx =\t', 'abc', 11, 3],
  ['wide characters', '[体重, ', '身長', 7, 4],
  ['an emoji', '["🚗", ', 'abc', 7, 3],
  ['a combining accent', '[cafe\u0301, ', 'e\u0301', 7, 1],
  ['an escape', '\x1b ', 'a', 7, 1],
  ['an empty range', 'key: ', '', 5, 1],
  ['a range of several lines', '- ', 'type: log\r\n  columns: [a]', 2, 9],
])('the mark lines up with %s', (_, before, token, markStart, markWidth) => {
  expect(excerpt(before, token, ' ]')).toMatchObject(
    token.includes('\n') ? { markStart, markWidth, text: '- type: log' } : { markStart, markWidth },
  );
});

test('a long line is cut to fit, and keeps the token under the mark', () => {
  const sides = fc.nat(300).map((count) => 'ab, '.repeat(count));
  const property = fc.property(sides, sides, (before, after) => {
    const { text, markStart, markWidth } = excerpt(before, 'TOKEN', after);
    expect(widthOf(text)).toBeLessThanOrEqual(60);
    expect(text.slice(markStart, markStart + markWidth)).toBe('TOKEN');
  });
  fc.assert(property, { seed: 1 });
});

test('plain text holds no command for a log', () => {
  expect(plain('a ##[error]b ##vso[task.complete]')).toBe('a ##\\u005berror]b ##vso\\u005btask.complete]');
  expect(plain('  ::error::x')).toBe('  :\\u003aerror::x');
  expect(plain('C(a)[T.b]::c # 体重 🚗')).toBe('C(a)[T.b]::c # 体重 🚗');
});

test('plain JSON parses to the same strings', () => {
  const unit = fc.constantFrom(...'\\"\n\r\x1b\x7f\x9b\u202e\u2028\ud800#[:a🚗', '##[');
  const property = fc.property(fc.array(fc.string({ unit })), fc.boolean(), (value, oneLine) => {
    const json = plainJson(value, oneLine);
    expect(JSON.parse(json)).toEqual(value);
    expect(json).toMatch(/^[\n -~🚗]*$/u);
  });
  fc.assert(property, { seed: 1 });
});
