import { byPrecedence, findComparison } from './comparison';
import type { Listing, Mark, NamedSubject, Subject } from './dashboard';
import { groupBy } from './group';
import type { FileReport, Finding, ModelReport } from './report';
import { gravity, type Severity } from './rule';

/** Without the candidates that lost a search. */
export function chosenModels({ models }: { models: readonly ModelReport[] }): ModelReport[] {
  return models.filter(({ outscored }) => !outscored);
}

function rank(severity: Severity | undefined): number {
  return severity ? gravity(severity) : -1;
}

/** A model's own findings may have been folded into those of another fit of its line. */
function gravest({ model, findings }: Subject): Severity | undefined {
  const first = findings.at(0)?.severity;
  return rank(model?.severity) > rank(first) ? model?.severity : first;
}

export function markOf(subject: Subject): Mark {
  const [{ model, unsaved }, severity] = [subject, gravest(subject)];
  if (model?.unchecked) return 'unchecked';
  if (severity && severity !== 'hint') return severity;
  const isPartial = !model || [model.outscored, model.muted, model.recording === 'outdated'].includes(true);
  return isPartial || unsaved.length > 0 ? 'partial' : 'none';
}

/** The verdict in a sentence or two. */
export function summaryOf({ model, findings, omissions, unsaved }: Subject): string {
  const summary = model?.summary ?? findings.at(0)?.message ?? `Not analysed. ${omissions[0].message}`;
  return unsaved.length > 0 ? `With unsaved edits. ${summary}` : summary;
}

/** The share of the held-out loss that the attack adds, which unlike a loss compares across models. */
function fragility({ model }: Subject): number {
  return model ? model.attackedLoss / model.heldOutLoss - 1 : 0;
}

function stopsAnalysis({ severity, rule }: Pick<Finding, 'severity' | 'rule'>): boolean {
  return severity === 'error' || rule === 'not-analysed';
}

function subjectsOfFile(report: FileReport, allUnsaved: readonly string[]): Subject[] {
  const { uri, models, findings, silenced = [], rulesOff = [], dependencies } = report;
  const compared = ({ model, comparison }: Finding) =>
    findComparison(
      models.find(({ id }) => id === model),
      comparison,
    );
  const sorted = findings.toSorted(
    (a, b) => rank(b.severity) - rank(a.severity) || byPrecedence(compared(a), compared(b)),
  );
  const unowned = sorted.filter((finding) => !models.some(({ id }) => id === finding.model));
  const obstacles = unowned.filter(stopsAnalysis);
  const concerns = (id: string, finding: Finding) =>
    finding.model === id || (unowned.includes(finding) && !stopsAnalysis(finding));
  // A model of bins alone has no figures until it has a gaming section, and these findings offer one.
  const cures = models.length > 0 ? [] : unowned.filter((f) => f.rule === 'unattacked' && !stopsAnalysis(f));
  const explained = new Set(obstacles.map(({ place }) => JSON.stringify(place)));
  const omissions = groupBy(report.omissions, ({ place }) => JSON.stringify(place))
    .map(([first]) => first)
    .filter(({ place }) => !explained.has(JSON.stringify(place)));
  const common = { uri, rulesOff, unsaved: allUnsaved.filter((each) => dependencies.includes(each)) };
  const subjects = models.map((model): Subject => ({
    ...common,
    id: model.id,
    model,
    findings: sorted.filter((finding) => concerns(model.id, finding)),
    omissions: [],
    silenced: silenced.filter((each) => (each.model ? each.model === model.id : !stopsAnalysis(each))),
  }));
  if (obstacles.length + omissions.length === 0) return subjects;
  return [...subjects, { ...common, id: uri, findings: [...obstacles, ...cures], omissions, silenced: [] }];
}

/** Worst first: by the gravest finding, then by what the attack costs. */
export function subjectsOf(reports: readonly FileReport[], unsaved: readonly string[] = []): Subject[] {
  return reports
    .flatMap((report) => subjectsOfFile(report, unsaved))
    .sort((a, b) => rank(gravest(b)) - rank(gravest(a)) || fragility(b) - fragility(a) || (a.id < b.id ? -1 : 1));
}

/** Every file that a subject names. */
function urisOf({ uri, model, findings, omissions, silenced, unsaved }: Subject): string[] {
  const parts = model ? [model, model.kernel, model.smoothing, model.gaming, ...model.features, ...model.basis] : [];
  const places = [...parts, ...findings, ...omissions, ...silenced, ...findings.flatMap(({ related }) => related)];
  const tables = model?.tables ?? [];
  return [
    ...new Set([
      uri,
      ...unsaved,
      ...tables.map((table) => table.uri),
      ...places.flatMap((part) => part?.place.uri ?? []),
    ]),
  ];
}

/** A model's name after its folder, since files in two folders may share a name. */
function nameOf({ model }: Subject, path: string): string {
  if (!model) return path;
  return path.slice(0, path.lastIndexOf('/') + 1) + model.name + (model.variant ? ` (${model.variant})` : '');
}

export function named(subject: Subject, displayPath: (uri: string) => string): NamedSubject {
  const paths = urisOf(subject).map((uri): [string, string] => [uri, displayPath(uri)]);
  return { ...subject, name: nameOf(subject, displayPath(subject.uri)), paths };
}

export function listingOf(subject: Subject, path: string): Listing {
  return { id: subject.id, name: nameOf(subject, path), mark: markOf(subject), summary: summaryOf(subject) };
}
