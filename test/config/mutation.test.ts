import fc from 'fast-check';
import { expect, test } from 'vitest';
import { complete, definition, hover } from '../../src/config/assist';
import { draws } from '../support/draws';
import { Folder } from './folder';

const SEEDS = {
  'm.model.yaml': `robustlint: 1 # ours
data:
  path: t.csv
  target: y
  columns: { a: &s { scale: 2 }, b: { <<: *s, mutable: true } }
features:
  - a
  - { name: g, columns: [b, kind] }
basis:
  - type: polynomial
    degree: { $ref: "#/smoothing/draws" }
  - { type: spline, columns: ["a"], knots: 4 }
smoothing: { sigma: 0.1, draws: 3 }
rules: { aliased-term: off }
`,
  'm.model.json': `{ "robustlint": 1, // ours
  "data": { "path": "t.csv", "target": "flag", "positive": 0, "test": "t.csv", "weight": "c" },
  "model": { "family": "logistic", "ridge": 0.1 },
  "features": ["a", "b", "kind"], "basis": [{ "type": "interaction", "columns": ["a", "kind"] }] }`,
  'm.model.toml': `robustlint = 1
features = ["a", "b"] # two
attack.norm = inf
[data]
path = "t.csv"
target = "y"
[data.columns.a]
mutable = false
[[basis]]
type = "log"
columns = ["a"]
`,
};

const PIECES = [
  ...'[]{}:,="\'#&*!|>?-.%\\\t\r\n \0',
  '',
  '\n  ',
  '- ',
  '$ref',
  '__proto__',
  'null',
  '1e999',
  '0',
  '😀',
  '---',
  '!!set',
  '!!binary ',
  '? ',
];
const mutations = fc.array(fc.tuple(fc.nat(400), fc.nat(12), fc.constantFrom(...PIECES)), {
  minLength: 1,
  maxLength: 3,
});

test.each(Object.entries(SEEDS))(
  'a mutated %s gives a model or a located problem',
  { timeout: 60_000 },
  async (name, seed) => {
    await new Folder({ [name]: seed }).model();
    const property = fc.asyncProperty(mutations, fc.nat(400), async (changes, cursor) => {
      const text = changes.reduce((before, [place, length, piece]) => {
        const at = place % (before.length + 1);
        return before.slice(0, at) + piece + before.slice(at + Math.max(length - 6, 0));
      }, seed);
      const folder = new Folder({ [name]: text });
      const { models, problems } = await folder.read();
      expect(models.length).toBe(problems.length > 0 ? 0 : 1);
      for (const { message, location } of problems) {
        expect(message).not.toMatch(/undefined|\[object|\n/);
        expect(0 <= location.start && location.start <= location.end && location.end <= text.length).toBe(true);
      }
      for (const ask of [complete, hover, definition])
        await ask(folder.main, cursor % (text.length + 1), folder.sources);
    });
    await fc.assert(property, { seed: 11, numRuns: draws(200) });
  },
);
