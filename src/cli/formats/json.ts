// A public interface, described in docs/command-line.md. Every field is named here on purpose, so that a change to
// the internal report cannot leak into it. Fields may be added; none may be renamed, removed or given a new meaning.
import { version } from '../../../package.json';
import { type Comparison, idText } from '../../protocol/comparison';
import { parameterField } from '../../protocol/family';
import type { Gamed, GamingReport } from '../../protocol/gaming';
import type { Figures } from '../../protocol/model';
import type { Finding, ModelReport, Place, Range, TableReport } from '../../protocol/report';
import { pathOf } from '../paths';
import { plainJson } from '../plain';
import type { Result } from '../result';
import type { CheckSettings } from '../settings';

function range({ start, end }: Range): object {
  return { start: { line: start.line, column: start.column }, end: { line: end.line, column: end.column } };
}

function place(at: Place): object {
  return { file: pathOf(at.uri), cell: at.cell, range: range(at.range) };
}

function figures(of: Figures): object {
  const { terms, radius, loss, heldOutLoss, attackedLoss, exposure, sensitivity, verified } = of;
  return {
    terms,
    radius,
    loss,
    heldOutLoss,
    attackedLoss,
    exposure,
    sensitivity,
    verified: verified && { sensitivity: verified.sensitivity, sampleRows: verified.sampleRows },
  };
}

function comparison(other: Comparison): object {
  const { id, change, gain, gainError, ratio, verifiedRatio, breakEven, verdict, settledBy, confirmation, dropped } =
    other;
  return {
    id: idText(id),
    gain,
    gainError,
    ...figures(other),
    ratio,
    verifiedRatio,
    breakEven,
    verdict,
    settledBy: settledBy?.map(idText),
    confirmation,
    dropped,
    ridge: change.kind === 'set-ridge' ? change.ridge : undefined,
  };
}

function table({ uri, role, sha256, rows, dropped }: TableReport): object {
  return {
    file: pathOf(uri),
    role,
    sha256,
    rows,
    dropped: dropped.map(({ reason, count, columns }) => ({ reason, count, columns })),
  };
}

function gaming({ wants, threshold, unfollowed, figures: found }: GamingReport): object {
  const gamed = ({ mean, flipped }: Gamed) => ({ mean, flipped });
  return {
    wants,
    threshold,
    honestMean: found?.honestMean,
    mean: found?.mean,
    refused: found?.refused,
    flipped: found?.flipped,
    flippedPositive: found?.flippedPositive,
    share: found?.share,
    exact: found?.exact,
    columns: (found?.columns ?? []).map(({ name, alone, checked }) => ({
      name,
      alone: gamed(alone),
      checked: gamed(checked),
    })),
    unfollowed,
  };
}

function model(report: ModelReport): object {
  const { attack, kernel, smoothing } = report;
  const fit = report.source === 'python' ? report.place : undefined;
  return {
    file: pathOf(report.uri),
    cell: fit?.cell,
    line: fit?.range.start.line,
    recording: report.recording,
    outscored: report.outscored,
    summary: report.summary,
    rows: report.rows,
    ...figures(report),
    amplification: report.amplification?.value,
    family: report.family,
    link: report.link,
    ...parameterField(report),
    ridge: report.ridge,
    lasso: report.lasso,
    kernel: kernel && { type: kernel.type, landmarks: kernel.landmarks },
    smoothing: smoothing && { sigma: smoothing.sigma, draws: smoothing.draws },
    target: report.target,
    positive: report.positive,
    classes: report.classes,
    features: report.features.map(({ name, columns }) => ({
      name,
      columns: columns.map((column) => ({ name: column.name, type: column.type, reach: column.reach })),
    })),
    basis: report.basis.map(({ type, degree }) => ({ type, degree })),
    attack: {
      norm: attack.norm,
      epsilon: attack.epsilon,
      budget: attack.budget,
      scale: attack.scale,
      wasserstein: attack.wasserstein,
    },
    seed: report.seed,
    tables: report.tables.map(table),
    notes: report.notes,
    comparisons: report.comparisons.map(comparison),
    gaming: report.gaming?.headline ? gaming(report.gaming) : undefined,
    coefficients: report.coefficients.map(({ term, class: of, value, aif }) => ({
      term,
      class: of,
      coefficient: value,
      aif,
    })),
  };
}

function finding(found: Finding, modelIndex: Map<string | undefined, number>): object {
  return {
    file: pathOf(found.place.uri),
    cell: found.place.cell,
    rule: found.rule,
    severity: found.severity,
    message: found.message,
    range: range(found.place.range),
    model: modelIndex.get(found.model),
    comparison: found.comparison && idText(found.comparison),
    details: found.details,
    related: found.related.map((other) => ({ ...place(other.place), message: other.message })),
  };
}

export function asJson({ models, findings, fixes }: Result, { watch, fix }: CheckSettings): string {
  const modelIndex = new Map(models.map(({ id }, index) => [id, index]));
  const document = {
    version: 1,
    tool: { name: 'robustlint', version },
    models: models.map(model),
    findings: findings.map((found) => finding(found, modelIndex)),
    fixes: fix
      ? fixes.map(({ uri, title, changed }) => ({ file: pathOf(uri), title, changed: changed.map(pathOf) }))
      : undefined,
  };
  return plainJson(document, watch);
}
