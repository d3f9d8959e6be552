import { whyNotRetrainable } from '../analysis/confirm';
import { familyOf } from '../model/family';
import { SEED } from '../model/seed';
import { FAMILIES } from '../protocol/family';
import { fileName } from '../protocol/file-name';
import { listed } from '../protocol/format';
import { type FileReport, type Finding, type ModelReport, RECORD_TITLE, type TableReport } from '../protocol/report';
import { entryLocation } from '../rules/basis-sensitivity';
import { type ModelSpec, type Rows, rowsWrittenOut, valueAsWritten } from '../spec/spec';
import { hasManyValues, summarize } from '../spec/statistics';
import type { Place } from '../text/location';
import type { Examination, ExaminedModel } from './examine';
import { gamingTitle } from './gaming-fix';
import { gamingReport } from './gaming-report';
import { offerOf } from './offers';
import { modelId } from './read';
import { byGravity } from './repeats';
import { type Review, review, type Ruling } from './review';
import { muting, summarise } from './summary';
import { withVariants } from './variants';

const MOST_LEVELS = 100;

export function fileReport(examination: Examination): FileReport {
  const { uri, reading, snapshot, fits } = examination;
  const reviewed = review(examination);
  const { reported, omitted, silenced, rulesOff } = reviewed;
  return {
    uri,
    recognised: reading.recognised,
    models: withVariants(fits.map((fit) => ({ model: modelReport(examination, fit, reviewed), spec: fit.spec }))),
    findings: [...reported].map(([id, ruling]) => finding(examination, id, ruling)),
    omissions: omitted.map(({ location, message }) => ({ place: snapshot.place(location), message })),
    silenced: silenced.map(({ rule, severity, message, location, fit, by }) => {
      return { rule, severity, message, place: snapshot.place(location), model: fit && modelId(uri, fit.index), by };
    }),
    rulesOff,
    dependencies: [...new Set([uri, ...snapshot.dependencies])],
  };
}

function finding(examination: Examination, id: string, ruling: Ruling): Finding {
  const { uri, snapshot } = examination;
  const { rule, severity, location, fit, comparison, draft, gaming } = ruling;
  const { message, details, related, titles } = offerOf(examination, ruling);
  return {
    id,
    origin: uri,
    rule,
    severity,
    message,
    place: snapshot.place(location),
    details,
    related: related.map((link) => ({
      place: 'place' in link ? link.place : snapshot.place(link.location),
      message: link.message,
    })),
    ...(fit && { model: modelId(uri, fit.index) }),
    ...(comparison && { comparison: comparison.id }),
    proposals: [
      ...(ruling.recordable ? [RECORD_TITLE] : []),
      ...(ruling.mend ? [ruling.mend.title] : []),
      ...(gaming ? [gamingTitle(examination, gaming.model)] : []),
      ...(draft ? [draftTitle(draft.uri)] : titles),
    ],
  };
}

export function draftTitle(uri: string): string {
  return `Describe this model in ${fileName(uri)}`;
}

function modelReport({ uri, snapshot }: Examination, fit: ExaminedModel, reviewed: Review): ModelReport {
  const rulings = reviewed.standing.filter((ruling) => ruling.fit === fit).sort(byGravity);
  const muted = muting(fit, reviewed);
  const { spec, analysis, source } = fit;
  const { places, attack, kernel, smoothing, target } = spec;
  const place = snapshot.place(places.model);
  const finite = (order: number) => (Number.isFinite(order) ? order : 'inf');
  const { amplification, landmarks } = analysis;
  return {
    id: modelId(uri, fit.index),
    uri,
    name: source === 'python' ? fitName(place) : fileName(uri),
    source,
    ...(fit.recording && { recording: fit.recording }),
    ...(fit.outscored && { outscored: true }),
    ...(fit.unchecked && { unchecked: true }),
    place,
    family: spec.family,
    link: familyOf(spec).link,
    ...(spec.parameter !== undefined && { parameter: spec.parameter }),
    ...spec.penalty,
    ...(kernel && {
      kernel: {
        type: kernel.type,
        ...(landmarks && { landmarks }),
        place: snapshot.place(places.kernel ?? places.model),
      },
    }),
    ...(smoothing && { smoothing: { ...smoothing, place: snapshot.place(places.smoothing ?? places.model) } }),
    target: target.name,
    ...(FAMILIES[spec.family].target === 'two-classes' && target.classes && { positive: target.classes[1] }),
    ...(target.classes && { classes: target.classes }),
    attack: { ...attack, norm: finite(attack.norm), wasserstein: finite(attack.wasserstein) },
    seed: SEED,
    rows: rowsWrittenOut(spec.train),
    ...analysis.figures,
    tables: [tableReport(spec.train, 'train'), ...(spec.test ? [tableReport(spec.test, 'test')] : [])],
    features: spec.features.map(({ name, location, inputs }) => ({
      name,
      place: snapshot.place(location),
      columns: inputs.map((input) => ({
        name: spec.inputs[input].name,
        type: spec.inputs[input].levels ? 'categorical' : 'numeric',
        reach: analysis.reach[input],
        levels: fewValues(spec, input),
      })),
    })),
    basis: spec.basis.map((entry) => ({
      type: entry.type,
      label:
        entry.type === 'polynomial'
          ? `polynomial of degree ${entry.degree ?? 2}`
          : `${entry.type} of ${listed(entry.columns, 3)}`,
      place: snapshot.place(entryLocation(entry)),
      ...(entry.degree !== undefined && { degree: entry.degree }),
    })),
    notes: spec.notes,
    summary: summarise(fit, rulings, muted),
    ...(muted !== undefined && { muted: true }),
    ...(rulings.length > 0 && { severity: rulings[0].severity }),
    whyNotRetrainable: whyNotRetrainable(spec),
    attackCurve: analysis.attackCurve,
    comparisons: analysis.comparisons,
    coefficients: analysis.coefficients,
    ...(amplification && { amplification: { value: amplification.value, direction: amplification.direction } }),
    exposedRows: analysis.exposedRows,
    gaming: gamingReport(fit, snapshot),
  };
}

/** What the set-up of gaming can offer as claims. */
function fewValues({ inputs, train }: ModelSpec, input: number): (string | number)[] | undefined {
  const [{ levels }, values] = [inputs[input], train.inputs[input]];
  if (levels) return levels.slice(0, MOST_LEVELS);
  const { min, max } = summarize(values);
  return hasManyValues(values)
    ? undefined
    : [...new Set([min, max])].map((value) => valueAsWritten(inputs[input], value));
}

function fitName({ uri, cell, range }: Place): string {
  return `${fileName(uri)}${cell === undefined ? '' : `, cell ${cell}`}, line ${range.start.line}`;
}

function tableReport(rows: Rows, role: TableReport['role']): TableReport {
  const { uri, sha256, dropped } = rows.table;
  return { uri, role, sha256, rows: rowsWrittenOut(rows), dropped };
}
