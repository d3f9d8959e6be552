import { complete, definition, hover } from '../config/assist';
import { draftConfig, type Fault, targetCandidates } from '../config/init';
import type { Work } from '../engine/engine';
import { parseModelId } from '../engine/read';
import { reportPage } from '../host/report-page';
import { displayPath } from '../host/uri';
import type { GamingDetail } from '../protocol/gaming';
import type { Complexity } from '../protocol/model';
import type { LintOptions } from '../protocol/report';
import { subjectsOf } from '../protocol/subjects';
import type { Cursor, FromWorker, Method, Params, Result } from '../protocol/worker';
import { explain } from '../rules';
import { type Sources, withText } from '../spec/reading';
import type { Analyses } from './analyses';
import { PRIORITY, type Task } from './scheduler';

type Handlers = {
  [M in Method]: { priority: number; run: (params: Params<M>, work: Work) => Result<M> | Promise<Result<M>> };
};

function orThrow<T extends object>(result: T | Fault): T {
  if ('fault' in result) throw new Error(result.fault);
  return result;
}

function atCursor<T>(assist: (uri: string, offset: number, sources: Sources) => Promise<T>) {
  const run = ({ uri, text, offset }: Cursor, { sources }: Work) => assist(uri, offset, withText(sources, uri, text));
  return { priority: PRIORITY.typing, run };
}

/** The dashboard and the light bulb ask again unprompted, so a request that ends the worker must count against its model. */
function subjectOf(params: Params<Method>): string | undefined {
  if ('model' in params) return parseModelId(params.model).uri;
  return 'finding' in params ? params.uri : undefined;
}

function handlersFor(analyses: Analyses): Handlers {
  const { workspace, files } = analyses;
  const { engine } = workspace;
  const optionsOf = (uri: string): LintOptions => files.get(uri)?.options ?? { verify: 'none' };
  const optionsOfModel = (id: string) => optionsOf(parseModelId(id).uri);

  async function page({ uris, failed, ...rest }: Params<'reportPage'>, work: Work): Promise<string> {
    const reports = [...failed];
    const complexity = new Map<string, Complexity>();
    const gaming = new Map<string, GamingDetail | undefined>();
    for (const uri of uris) {
      const options: LintOptions = { verify: optionsOf(uri).verify === 'all' ? 'all' : 'warnings', dashboard: true };
      const report = await engine.lint(uri, options, work);
      if (report.recognised) reports.push(report);
      for (const { id, gaming: section } of report.models) {
        complexity.set(id, await engine.complexity(id, options, work));
        if (section?.figures) gaming.set(id, await engine.gamingDetail(id, options, work));
      }
    }
    if (subjectsOf(reports).length === 0) throw new Error('This workspace has no model to report on.');
    // Among several workspace folders, a path begins with its folder's name.
    const roots = new Set(reports.map(({ uri }) => work.sources.root(uri)));
    const pathOf = (uri: string) => {
      const root = [...roots].find((folder) => uri.startsWith(folder)) ?? work.sources.root(reports[0].uri);
      return displayPath(uri, roots.size > 1 ? new URL('..', root).href : root);
    };
    return reportPage({ ...rest, reports, complexity, gaming, displayPath: pathOf }, workspace.distFolder);
  }

  const { typing, request, exploration } = PRIORITY;
  return {
    complete: atCursor(complete),
    hover: atCursor(hover),
    definition: atCursor(definition),
    explain: { priority: typing, run: ({ rule }) => explain(rule) },
    analyse: { priority: typing, run: ({ uris, verifyAll }) => analyses.analyse(uris, verifyAll) },
    fixes: { priority: request, run: ({ uri, finding }, work) => engine.fixes(uri, finding, optionsOf(uri), work) },
    whatIf: {
      priority: request,
      run: ({ model, changes }, work) => engine.whatIf(model, changes, optionsOfModel(model), work),
    },
    columns: {
      priority: request,
      async run({ table, encoding }, { sources }) {
        const result = await targetCandidates(table, encoding, sources);
        return 'fault' in result && result.needsEncoding ? { wrongEncoding: result.fault } : orThrow(result);
      },
    },
    draft: {
      priority: request,
      run: async ({ table, ...options }, work) => orThrow(await draftConfig(table, options, work)),
    },
    fixAll: {
      priority: exploration,
      run: ({ uri }, work) =>
        engine.fixAll(
          uri,
          optionsOf(uri),
          work,
          [...files.keys()].filter((other) => other !== uri),
        ),
    },
    complexity: {
      priority: exploration,
      run: ({ model }, work) => engine.complexity(model, optionsOfModel(model), work),
    },
    gamingDetail: {
      priority: exploration,
      run: ({ model }, work) => engine.gamingDetail(model, optionsOfModel(model), work),
    },
    setUpGaming: {
      priority: request,
      run: ({ model, draft }, work) => engine.setUpGaming(model, draft, optionsOfModel(model), work),
    },
    measureBudget: {
      priority: exploration,
      run: ({ model, epsilons }, work) => engine.measureBudget(model, epsilons, optionsOfModel(model), work),
    },
    harden: {
      priority: exploration,
      run: ({ model, format }, work) => engine.harden(model, format, optionsOfModel(model), work),
    },
    reportPage: { priority: exploration, run: page },
  };
}

/** Answers the editor's requests, each as a job that it may cancel. */
export class Requests {
  private readonly handlers: Handlers;
  private readonly tasks = new Map<number, Task>();

  constructor(
    private readonly analyses: Analyses,
    private readonly send: (message: FromWorker) => void,
  ) {
    this.handlers = handlersFor(analyses);
  }

  start<M extends Method>(id: number, method: M, params: Params<M>): void {
    const { scheduler, workspace } = this.analyses;
    const { priority, run } = this.handlers[method];
    const respond = (answer: { result: unknown } | { error: string }) => {
      this.tasks.delete(id);
      this.send({ kind: 'response', id, ...answer });
    };
    const task = scheduler.add({
      subject: subjectOf(params),
      priority: () => priority,
      run: async (pace) => respond({ result: await run(params, workspace.work(pace)) }),
      fail: (error) => respond({ error: (error as Error).message }),
    });
    this.tasks.set(id, task);
  }

  cancel(id: number): void {
    this.analyses.scheduler.cancel(this.tasks.get(id));
    this.tasks.delete(id);
  }
}
