// The larger ridge with the lowest attacked loss: a scan by decades, then steps downhill from the best of them.
import { rowData, sampleRows } from '../model/rows';
import { type Assessment, Study } from '../model/study';
import type { Figures } from '../protocol/model';
import { activeTerms, type ModelSpec, type Rows } from '../spec/spec';
import { changed } from './candidates';
import { RoundRidges, RUNGS_PER_DECADE } from './round-ridges';

/** Where the scan starts, which suits standardised terms, and how many decades it may go down and up from there. */
const USUAL_RIDGE = 0.1;
const MOST_DECADES = { down: 10, up: 30 };

/** As shares of the attacked loss: a difference not worth another fit, and a gain not worth a comparison. */
const NEGLIGIBLE = 0.001;
const LEAST_GAIN = 0.005;

/** A long table is scanned on a sample of rows, and only the last steps are taken on all of them. */
const SAMPLE = { rows: 2400, rowsPerTerm: 10, kernelRows: 500 };

export async function bestRidge(
  study: Study,
  own: Assessment,
): Promise<{ ridge: number; assessment: Assessment } | undefined> {
  const ridges = new RoundRidges(study.spec);
  const search = new Search(study, own.figures, ridges);
  const rough = (await onSample(study, ridges)) ?? search;
  let rung = await rough.descend(await rough.descend(await rough.scan(), 3), 1);
  if (!(await rough.gainsAt(rung))) return undefined;
  if (rough !== search) rung = await search.descend(rung, 2);
  const assessment = await search.at(rung);
  return assessment && (await search.gainsAt(rung)) ? { ridge: ridges.at(rung), assessment } : undefined;
}

/** Undefined where the table is short, or the model has no fit on the sample. */
async function onSample({ spec, compute }: Study, ridges: RoundRidges): Promise<Search | undefined> {
  const size = spec.kernel ? SAMPLE.kernelRows : Math.max(SAMPLE.rows, SAMPLE.rowsPerTerm * activeTerms(spec).length);
  if (spec.train.count < 2 * size) return undefined;
  const sampled = (rows: Rows): Rows => ({ ...rows, ...sampleRows(rowData(rows), size) });
  const small: ModelSpec = { ...spec, train: sampled(spec.train), test: spec.test && sampled(spec.test) };
  const study = new Study(small, compute);
  const [own] = (await study.open()) ? [] : await study.assess([small]);
  return own && new Search(study, own.figures, ridges);
}

class Search {
  private readonly tried = new Map<number, Assessment | undefined>();

  constructor(
    private readonly study: Study,
    private readonly own: Figures,
    private readonly ridges: RoundRidges,
  ) {}

  async at(rung: number): Promise<Assessment | undefined> {
    const { study, ridges, tried } = this;
    if (!tried.has(rung) && rung >= ridges.lowest) {
      const spec = changed(study.spec, { kind: 'set-ridge', ridge: ridges.at(rung) });
      tried.set(rung, spec && (await study.assess([spec]))[0]);
    }
    return tried.get(rung);
  }

  async gainsAt(rung: number): Promise<boolean> {
    return (await this.lossAt(rung)) < (1 - LEAST_GAIN) * this.own.attackedLoss;
  }

  /** The best of the decades. Terms on different scales can each make a valley, so it does not stop at the first. */
  async scan(): Promise<number> {
    const { own, ridges } = this;
    const start = Math.max(ridges.rungNear(USUAL_RIDGE), ridges.lowest);
    let best = start;
    const visit = async (decades: number): Promise<Figures | undefined> => {
      const rung = start + decades * RUNGS_PER_DECADE;
      if ((await this.lossAt(rung)) < (await this.lossAt(best))) best = rung;
      return (await this.at(rung))?.figures;
    };
    const isNear = (a: number, b: number): boolean => Math.abs(a - b) < NEGLIGIBLE * own.attackedLoss;
    // Once a ridge leaves the fit as it is, so does every smaller one.
    for (let decades = 0; decades <= MOST_DECADES.down; decades++) {
      const figures = await visit(-decades);
      if (!figures || (isNear(figures.loss, own.loss) && isNear(figures.attackedLoss, own.attackedLoss))) break;
      if (leastBelow(figures, own) > (await this.lossAt(best))) break;
    }
    // A larger one is no use once nothing is left to attack, or the fit is too poor even on its own clean rows.
    for (let decades = 0; decades <= MOST_DECADES.up; decades++) {
      const figures = await visit(decades);
      const least = Math.min(own.attackedLoss, await this.lossAt(best));
      if (figures && Math.min(figures.loss, figures.heldOutLoss) > least) break;
      if (figures && figures.exposure < NEGLIGIBLE * figures.heldOutLoss) break;
    }
    return best;
  }

  /** Steps of `stride` rungs, for as long as they pay. */
  async descend(start: number, stride: number): Promise<number> {
    let best = start;
    for (const step of [-stride, stride]) {
      while ((await this.lossAt(best + step)) < (1 - NEGLIGIBLE) * (await this.lossAt(best))) best += step;
    }
    return best;
  }

  private async lossAt(rung: number): Promise<number> {
    return (await this.at(rung))?.figures.attackedLoss ?? Infinity;
  }
}

/**
 * About the least attacked loss under any ridge between this one and the model's own. None fits better than the model,
 * and as the coefficients grow, the exposure falls no faster than the loss does.
 */
function leastBelow({ loss, heldOutLoss, exposure }: Figures, own: Figures): number {
  return Math.min(own.loss, own.heldOutLoss, heldOutLoss) + Math.min(own.exposure, (exposure * own.loss) / loss);
}
