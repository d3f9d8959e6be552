import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { idText } from '../../src/protocol/comparison';
import { mergeFindings } from '../../src/protocol/merge';
import { sampled } from '../support/draws';
import { lint, marked } from '../support/lint';
import { FIXTURES, Workspace } from '../support/workspace';

/** Relative. Retraining is allowed more where a basis makes its inner search approximate. */
const TOLERANCES = {
  rows: 0,
  terms: 0,
  radius: 1e-6,
  loss: 1e-5,
  heldOutLoss: 1e-5,
  attackedLoss: 1e-4,
  exposure: 1e-4,
  sensitivity: 1e-4,
  amplification: 0.05,
};
const RETRAINED = { plain: 0.02, withBasis: 0.04 };
const RULE_OF = {
  features: 'feature-sensitivity',
  basis: 'basis-sensitivity',
  kernel: 'basis-sensitivity',
  subset: 'feature-count',
  ridge: 'missing-ridge',
  quadratic: 'missing-basis',
};

function expectNear(label, got, want, tolerance) {
  expect(Math.abs(got - want), `${label}: ${got} against ${want}`).toBeLessThanOrEqual(tolerance * Math.abs(want));
}

function expectFigures(label, got, want) {
  expect(got, label).toBeDefined();
  const figures = { ...got, amplification: got.amplification?.value };
  for (const [key, tolerance] of Object.entries(TOLERANCES)) {
    if (key in want) expectNear(`${label} ${key}`, figures[key], want[key], tolerance);
  }
}

/** The exit status that the findings call for. */
function statusOf(findings) {
  if (findings.some(({ rule }) => rule === 'config' || rule === 'data')) return 2;
  return Number(findings.some(({ severity }) => severity === 'warning' || severity === 'error'));
}

function expectListed(want, models, findings) {
  if (want.orRefused && models.length === 0 && findings.some(({ rule }) => rule === 'not-analysed')) return;
  if ('exit' in want) expect(statusOf(findings)).toBe(want.exit);
  if (want.models) expect(models.length, findings.map(({ message }) => message).join('\n')).toBe(want.models.length);
  for (const [index, model] of (want.models ?? []).entries()) {
    expectFigures(`model ${index}`, models[index], model);
    if (model.line) expect(models[index].place.range.start.line).toBe(model.line);
    if (model.cell) expect(models[index].place.cell).toBe(model.cell);
  }
  for (const { rule, file = '', line, mentions = [] } of want.findings ?? []) {
    const there = findings.filter(
      ({ place, ...finding }) =>
        [rule].flat().includes(finding.rule) && place.uri.endsWith(file) && (!line || place.range.start.line === line),
    );
    const matching = there.filter(({ message }) => mentions.every((word) => message.includes(word)));
    expect(matching, `${rule} with ${mentions} in:\n${findings.map(({ message }) => message).join('\n')}`).not.toEqual(
      [],
    );
  }
  expect(findings.filter(({ rule }) => want.absent?.includes(rule))).toEqual([]);
  for (const { message, details } of findings)
    expect([message, ...details].join()).not.toMatch(/NaN|undefined|Infinity/);
}

/** The reference tries a grid of ridges, so ours may be a little better or worse. Near 5% the finding may go either way. */
function expectRidge({ bestRidge: best, warnings }, model, findings) {
  const ridge = model.comparisons.find(({ id }) => id.kind === 'ridge');
  if (best.gain > 0.02) {
    expect(ridge.attackedLoss / best.attackedLoss).toBeLessThanOrEqual(1.01);
    expect(ridge.attackedLoss / best.attackedLoss).toBeGreaterThanOrEqual(0.97);
  }
  const isSaid = findings.some(({ rule }) => rule === 'missing-ridge');
  if (best.gain < 0.04 || warnings?.length) expect(isSaid).toBe(false);
  else if (warnings && best.gain > Math.max(0.065, 3 * best.gainError)) expect(isSaid).toBe(true);
}

/** The reference tries a grid of claims, so we may find a little more. */
function expectGaming(want, got) {
  const expectPart = (label, wanted, own) => {
    for (const [key, value] of Object.entries(wanted).filter(([, each]) => typeof each === 'number')) {
      const counts = { refused: 0, flipped: 1 + 0.01 * value, flippedPositive: 1 + 0.01 * value };
      const allowed = counts[key] ?? 0.002 * Math.abs(want.mean - want.honestMean);
      expect(Math.abs(own[key] - value), `${label} ${key}: ${own[key]} against ${value}`).toBeLessThanOrEqual(allowed);
    }
  };
  expectPart('gaming', want, got);
  expect(got.columns.map(({ name }) => name)).toEqual(want.columns.map(({ name }) => name));
  for (const [k, column] of want.columns.entries()) {
    for (const part of ['alone', 'checked']) expectPart(`${column.name} ${part}`, column[part], got.columns[k][part]);
  }
}

/** A verdict or a list of warnings that is null lies too near a threshold to insist on. */
function expectComparisons(want, model, findings, verify) {
  expectFigures('the model', model, want);
  const retrained = model.basis.length > 0 ? RETRAINED.withBasis : RETRAINED.plain;
  if (verify === 'all') expectNear('retrained', model.verified?.sensitivity, want.verified.sensitivity, retrained);
  const byId = new Map(model.comparisons.map((comparison) => [idText(comparison.id), comparison]));
  expect([...byId.keys()].filter((id) => id !== 'ridge').sort()).toEqual(want.comparisons.map(({ id }) => id).sort());
  for (const wanted of want.comparisons) {
    const { id, gain, gainError, verdict, dropped, verified } = wanted;
    const got = byId.get(id);
    expectFigures(id, got, wanted);
    expect(Math.abs(got.gain - gain), `${id} gain`).toBeLessThan(1e-4 * Math.max(1, Math.abs(gain)));
    expect(Math.abs(got.gainError - gainError), `${id} gainError`).toBeLessThan(1e-6 + 1e-3 * gainError);
    if (verdict) expect(got.verdict, id).toBe(verdict);
    expect(got.dropped).toEqual(dropped);
    if (verified && (verify === 'all' || (verify === 'warnings' && want.warnings?.includes(id)))) {
      expectNear(`${id} retrained`, got.verified?.sensitivity, verified.sensitivity, retrained);
    }
  }
  if (want.bestRidge) expectRidge(want, model, findings);
  if (want.gaming) expectGaming(want.gaming, model.gaming.figures);

  const compared = findings.filter(({ comparison }) => comparison);
  for (const finding of compared) {
    const { kind, name } = finding.comparison;
    expect(finding.rule).toBe(RULE_OF[kind]);
    expect(finding.place.uri).toBe(model.uri);
    expect(marked(finding)).not.toBe('');
    if (kind === 'features') expect([marked(finding), finding.message.includes(name)]).toEqual([name, true]);
    if (finding.severity === 'hint') expect([finding.proposals, /remove/i.test(finding.message)]).toEqual([[], false]);
  }
  const warned = compared.filter(({ severity }) => severity === 'warning').map(({ comparison }) => idText(comparison));
  if (want.warnings) expect(warned.sort()).toEqual(want.warnings.toSorted());
  expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
}

describe.each(['reference/cases', 'tables', 'faults', 'scripts', 'traps', 'estimators'])('%s', (folder) => {
  const workspace = new Workspace(join(FIXTURES, folder));
  const files = readdirSync(workspace.folder);
  for (const expectedFile of sampled(files.filter((file) => file.endsWith('.expected.json')))) {
    const name = expectedFile.replace('.expected.json', '');
    const source = files.find(
      (file) => file.startsWith(`${name}.model.`) || [`${name}.py`, `${name}.ipynb`].includes(file),
    );
    const want = JSON.parse(readFileSync(join(workspace.folder, expectedFile), 'utf8'));

    test.each(want.verified ? ['none', 'warnings', 'all'] : ['none'])(`${name}, retraining %s`, async (verify) => {
      const report = await lint(workspace, source, { verify, named: true });
      const findings = mergeFindings([report]);
      expectListed(want, report.models, findings);
      if (want.comparisons) expectComparisons(want, report.models[0], findings, verify);
    });
  }
});
