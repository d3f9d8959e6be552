import { dirname, resolve } from 'node:path';
import { displayPath, toUri } from '../host/uri';
import type { FileReport, Finding, LintOptions } from '../protocol/report';
import { SEVERITIES, type Severity } from '../protocol/rule';
import { readIfPresent, save } from './files';
import { plainJson } from './plain';
import { isAtLeast, Refusal } from './status';
import { kindOf } from './targets';

const FORMAT = 'robustlint-baseline';
const VERSION = 1;

/** An accepted finding. Paths are relative to the baseline's folder, and nothing in it is a figure or a line. */
interface Entry {
  /** The config or script that was checked. */
  file: string;
  /** The file that the finding lies in, where that is another. */
  in?: string;
  rule: string;
  id: string;
  severity: Severity;
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null;
}

function isEntry(value: unknown): value is Entry {
  if (!isRecord(value)) return false;
  const texts = [value.file, value.in ?? '', value.rule, value.id];
  return texts.every((text) => typeof text === 'string') && SEVERITIES.some((known) => known === value.severity);
}

function parseEntries(path: string, text: string): Entry[] {
  const refuse = (why: string): Refusal => new Refusal(`The baseline ${path} cannot be used: ${why}`);
  const cure = 'Mend it, or delete it and run with --update-baseline.';
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch (error) {
    throw refuse(`it is not JSON (${(error as SyntaxError).message}). ${cure}`);
  }
  if (!isRecord(document) || document.format !== FORMAT) {
    throw refuse('it is some other file. Give --baseline a new name, and run with --update-baseline.');
  }
  if (document.version !== VERSION) throw refuse(`this robustlint reads only version ${VERSION} of the format.`);
  if (!Array.isArray(document.findings)) throw refuse(`it has no list of "findings". ${cure}`);
  return document.findings.map((entry: unknown, index) => {
    if (isEntry(entry)) return entry;
    throw refuse(`finding ${index + 1} needs a file, a rule, an id and a severity (${SEVERITIES.join(', ')}). ${cure}`);
  });
}

function keyOf(entry: Entry): string {
  return JSON.stringify([entry.file, entry.in ?? '', entry.rule, entry.id]);
}

/** The findings that a project has accepted, so that only new ones fail it. Errors are never among them. */
export class Baseline {
  private constructor(
    private readonly path: string,
    private readonly text: string | undefined,
    private entries: Entry[],
  ) {}

  static read(path: string, mayBeAbsent: boolean): Baseline {
    const text = readIfPresent(path);
    if (text === undefined && !mayBeAbsent) {
      throw new Refusal(`There is no baseline ${path}. Add --update-baseline to write it.`);
    }
    return new Baseline(path, text, text?.trim() ? parseEntries(path, text) : []);
  }

  /** The report without its accepted findings. One that has grown graver is new, and so is the second of two alike. */
  unknown(report: FileReport): FileReport {
    const file = this.relative(report.uri);
    const unused = this.entries.filter((entry) => entry.file === file);
    const isNew = (finding: Finding): boolean => {
      if (finding.severity === 'error') return true;
      const key = keyOf(this.entryOf(report, finding));
      const index = unused.findIndex((entry) => keyOf(entry) === key && isAtLeast(entry.severity, finding.severity));
      if (index >= 0) unused.splice(index, 1);
      return index < 0;
    };
    return { ...report, findings: report.findings.filter(isNew) };
  }

  /** The ids of a file's accepted warnings. */
  warningsOf(uri: string): string[] {
    const file = this.relative(uri);
    return this.entries.filter((entry) => entry.file === file && entry.severity === 'warning').map(({ id }) => id);
  }

  /** Records the findings of a run. Entries that the run could not have found again stay as they are. */
  async update(
    reports: readonly FileReport[],
    { select, ignore }: Pick<LintOptions, 'select' | 'ignore'>,
  ): Promise<void> {
    const isBroken = ({ models, findings }: FileReport): boolean =>
      models.length === 0 && findings.some(({ severity }) => severity === 'error');
    const checked = reports.filter((report) => !isBroken(report));
    const files = new Set(checked.map(({ uri }) => this.relative(uri)));
    const has = (rules: readonly string[] | undefined, rule: string): boolean | undefined => rules?.includes(rule);
    const wasChecked = ({ file, rule }: Entry): boolean =>
      files.has(file) && has(select, rule) !== false && has(ignore, rule) !== true;
    const exists = ({ file }: Entry): boolean => kindOf(resolve(dirname(this.path), file)) === 'file';

    const kept = this.entries.filter((entry) => !wasChecked(entry) && exists(entry));
    const found = checked.flatMap((report) =>
      report.findings.filter(({ severity }) => severity !== 'error').map((finding) => this.entryOf(report, finding)),
    );
    this.entries = [...kept, ...found].sort((a, b) => Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
    const text = plainJson({ format: FORMAT, version: VERSION, findings: this.entries });
    await save(toUri(resolve(this.path)), this.text, text);
  }

  private relative(uri: string): string {
    return displayPath(uri, resolve(dirname(this.path)));
  }

  private entryOf({ uri }: FileReport, { place, rule, id, severity }: Finding): Entry {
    return {
      file: this.relative(uri),
      in: place.uri === uri ? undefined : this.relative(place.uri),
      rule,
      id,
      severity,
    };
  }
}
