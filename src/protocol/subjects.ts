import { byPrecedence, findComparison } from './comparison';
import type { Listing, NamedSubject, Subject } from './dashboard';
import type { FileReport, Finding, ModelReport } from './report';
import { gravity, type Severity } from './rule';

/** Without the candidates that lost a search. */
export function chosenModels({ models }: { models: readonly ModelReport[] }): ModelReport[] {
  return models.filter(({ outscored }) => !outscored);
}

function rank(severity: Severity | undefined): number {
  return severity ? gravity(severity) : -1;
}

function gravest({ findings }: Subject): Severity | undefined {
  return findings.at(0)?.severity;
}

/** The share of the held-out loss that the attack adds, which unlike a loss compares across models. */
function fragility({ model }: Subject): number {
  return model ? model.attackedLoss / model.heldOutLoss - 1 : 0;
}

function stopsAnalysis({ severity, rule }: Finding): boolean {
  return severity === 'error' || rule === 'not-analysed';
}

function subjectsOfFile({ uri, models, findings }: FileReport): Subject[] {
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
  return [
    ...models.map((model) => ({ id: model.id, uri, model, findings: sorted.filter((f) => concerns(model.id, f)) })),
    ...(obstacles.length > 0 ? [{ id: uri, uri, findings: [...obstacles, ...cures] }] : []),
  ];
}

/** Worst first: by the gravest finding, then by what the attack costs. */
export function subjectsOf(reports: readonly FileReport[]): Subject[] {
  return reports
    .flatMap(subjectsOfFile)
    .sort((a, b) => rank(gravest(b)) - rank(gravest(a)) || fragility(b) - fragility(a) || (a.id < b.id ? -1 : 1));
}

/** Every file that a subject names. */
function urisOf({ uri, model, findings }: Subject): string[] {
  const parts = model ? [model, model.kernel, model.smoothing, model.gaming, ...model.features, ...model.basis] : [];
  const places = [...parts, ...findings, ...findings.flatMap(({ related }) => related)];
  const tables = model?.tables ?? [];
  return [...new Set([uri, ...tables.map((table) => table.uri), ...places.flatMap((part) => part?.place.uri ?? [])])];
}

/** A model's name after its folder, since files in two folders may share a name. */
function nameOf({ model }: Subject, path: string): string {
  return model ? path.slice(0, path.lastIndexOf('/') + 1) + model.name : path;
}

export function named(subject: Subject, displayPath: (uri: string) => string): NamedSubject {
  const paths = urisOf(subject).map((uri): [string, string] => [uri, displayPath(uri)]);
  return { ...subject, name: nameOf(subject, displayPath(subject.uri)), paths };
}

export function listingOf(subject: Subject, path: string): Listing {
  const { id, model, findings } = subject;
  return {
    id,
    name: nameOf(subject, path),
    severity: model?.unchecked ? 'unchecked' : gravest(subject),
    summary: model?.summary ?? findings[0].message,
  };
}
