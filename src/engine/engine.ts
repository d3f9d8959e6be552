import { measureBudget } from '../analysis/confirm';
import type { Compute } from '../parallel/compute';
import type { GamingDetail, GamingDraft } from '../protocol/gaming';
import type { HardenedFormat, HardenedModel } from '../protocol/hardened';
import type { BudgetPoint, Change, Complexity } from '../protocol/model';
import type { FileReport, Fix, FixAll, LintOptions, WhatIf } from '../protocol/report';
import type { Sources } from '../spec/reading';
import type { ModelSpec } from '../spec/spec';
import { Analyst } from './analyst';
import { confirmed, examine } from './examine';
import { failureMessage, failureProblem, guarded } from './failure';
import { fixAll } from './fix-all';
import { fixesOf, specsOf } from './fixes';
import { gamingFix } from './gaming-fix';
import { type Preview, previewOf } from './preview';
import { parseModelId, read } from './read';
import { fileReport } from './report';
import { review } from './review';
import { Snapshot } from './snapshot';
import { whatIf } from './what-if';

/** What a host lends to one request. */
export interface Work {
  sources: Sources;
  compute: Compute;
}

/** All that a host asks for. Only cancellation, thrown by `compute.checkpoint`, comes out of it as an exception. */
export class Engine {
  private readonly analyst: Analyst;

  constructor(private readonly settings: { cache: boolean }) {
    this.analyst = new Analyst(settings.cache);
  }

  /** `onPredicted` gets the predicted findings first, but only if retraining follows. `onRead` comes before any fit. */
  lint(
    uri: string,
    options: LintOptions,
    work: Work,
    onPredicted?: (early: FileReport) => void,
    onRead?: (preview: Preview) => void,
  ): Promise<FileReport> {
    const snapshot = new Snapshot(work.sources);
    return guarded(
      work.compute,
      async () => {
        const revision = await read({ uri, options, pace: work.compute }, snapshot);
        onRead?.(previewOf(revision, this.analyst));
        const examination = await examine(revision, this.analyst, work.compute);
        if (examination.confirm) onPredicted?.(fileReport(examination));
        return fileReport(await confirmed(examination));
      },
      (reason) => {
        const problems = [failureProblem(uri, { uri, start: 0, end: 0 }, reason)];
        const reading = { recognised: true, models: [], problems, ignores: [], rules: {} };
        return fileReport({ uri, options, pace: work.compute, snapshot, reading, fits: [], problems });
      },
    );
  }

  /** The fixes that can be made for a finding of the file `uri`, which is the finding's `origin`. */
  fixes(uri: string, findingId: string, options: LintOptions, { sources, compute }: Work): Promise<Fix[]> {
    return guarded(
      compute,
      async () => {
        const examination = await examine(
          await read({ uri, options, pace: compute }, new Snapshot(sources)),
          this.analyst,
          compute,
        );
        const ruling = review(examination).reported.get(findingId);
        return ruling ? fixesOf(examination, ruling) : [];
      },
      () => [],
    );
  }

  /** The fixes of all the file's warnings as one. It spares what `otherModelFiles` use, and `accepted` findings. */
  fixAll(
    uri: string,
    options: LintOptions,
    work: Work,
    otherModelFiles: string[],
    accepted: string[] = [],
  ): Promise<FixAll> {
    const { sources, compute } = work;
    return guarded(
      compute,
      async () =>
        fixAll(
          await read({ uri, options, pace: compute }, new Snapshot(sources)),
          { otherModelFiles, accepted },
          this.analyst,
          compute,
        ),
      (reason) => ({ passedOver: [failureMessage(reason)] }),
    );
  }

  whatIf(modelId: string, changes: Change[], options: LintOptions, { sources, compute }: Work): Promise<WhatIf> {
    const { uri, index } = parseModelId(modelId);
    return guarded(
      compute,
      async () => whatIf(await read({ uri, options, pace: compute }, new Snapshot(sources)), index, changes, compute),
      (reason) => ({ changes, error: failureMessage(reason) }),
    );
  }

  harden(
    modelId: string,
    format: HardenedFormat,
    options: LintOptions,
    { sources, compute }: Work,
  ): Promise<HardenedModel> {
    const { uri, index } = parseModelId(modelId);
    return guarded(
      compute,
      async () => {
        const model = (await read({ uri, options, pace: compute }, new Snapshot(sources))).reading.models.at(index);
        if (!model) return { fault: 'This model can no longer be read from its file.' };
        return (await import('./hardened/write')).writeHardened(model, format, compute);
      },
      (reason) => ({ fault: failureMessage(reason) }),
    );
  }

  complexity(modelId: string, options: LintOptions, work: Work): Promise<Complexity> {
    const nothing = { degrees: [], pruning: [] };
    return explore(modelId, options, work, nothing, (spec) => this.analyst.complexity(spec, work.compute));
  }

  /** Undefined for a model that is gone or has no fit. */
  gamingDetail(modelId: string, options: LintOptions, work: Work): Promise<GamingDetail | undefined> {
    return explore(modelId, options, work, undefined, (spec) => this.analyst.gamingDetail(spec, work.compute));
  }

  /** The edit that gives a model this section. */
  setUpGaming(modelId: string, draft: GamingDraft, options: LintOptions, { sources, compute }: Work): Promise<Fix> {
    const { uri, index } = parseModelId(modelId);
    return guarded(
      compute,
      async () => gamingFix(await read({ uri, options, pace: compute }, new Snapshot(sources)), index, draft, false),
      (reason) => ({ title: '', kind: 'write-config', documents: [], withheld: failureMessage(reason) }),
    );
  }

  measureBudget(modelId: string, epsilons: number[], options: LintOptions, work: Work): Promise<BudgetPoint[]> {
    const nothing = epsilons.map((epsilon) => ({ epsilon }));
    return explore(modelId, options, work, nothing, (spec) => measureBudget(spec, epsilons, work.compute));
  }
}

/** Gives `nothing` for a model that is gone or has no fit; linting its file says why. */
function explore<Result>(
  modelId: string,
  options: LintOptions,
  { sources, compute }: Work,
  nothing: Result,
  study: (spec: ModelSpec) => Promise<Result>,
): Promise<Result> {
  const { uri, index } = parseModelId(modelId);
  return guarded(
    compute,
    async () => {
      const spec = specsOf(await read({ uri, options, pace: compute }, new Snapshot(sources))).at(index);
      return spec ? study(spec) : nothing;
    },
    () => nothing,
  );
}
