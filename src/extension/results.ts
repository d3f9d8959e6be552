import { EventEmitter, once } from 'node:events';
import type { FileReport } from '../protocol/report';
import type { Activity } from '../protocol/worker';
import { isFaultReport } from './fault-report';

/** How long after a change the old marks stay, so that a quick analysis replaces them without a flicker. */
const GRACE_MS = 1500;
const CHANGE_INTERVAL_MS = 25;

function recognised(byUri: ReadonlyMap<string, FileReport>): FileReport[] {
  return [...byUri.values()].filter((report) => report.recognised).sort((a, b) => (a.uri < b.uri ? -1 : 1));
}

/** What the worker has said of each file, and which of that still holds. */
export class Results extends EventEmitter<{ change: [] }> {
  activities: Activity[] = [];
  private readonly byUri = new Map<string, FileReport>();
  /** Kept apart, so that nothing takes one for a verdict. Each lasts only while its analysis runs. */
  private readonly previews = new Map<string, FileReport>();
  /** The outdated reports, each with the timer that ends its grace while that lasts. */
  private readonly outdated = new Map<string, NodeJS.Timeout | undefined>();
  private nextChange?: NodeJS.Timeout;

  constructor() {
    super();
    // Every open editor waits here for its hints and lenses.
    this.setMaxListeners(0);
  }

  /** The reports of the files that are ours, by URI. */
  reports(): FileReport[] {
    return recognised(this.byUri);
  }

  /** The same with previews, in place of the reports that they are going to replace. */
  latest(): FileReport[] {
    return recognised(new Map([...this.byUri, ...this.previews]));
  }

  report(uri: string): FileReport | undefined {
    return this.byUri.get(uri);
  }

  preview(uri: string): FileReport | undefined {
    return this.previews.get(uri);
  }

  /** The reports that rest on this file, its own first. */
  about(uri: string, among = this.reports()): FileReport[] {
    const reports = among.filter((report) => report.uri === uri || report.dependencies.includes(uri));
    return reports.sort((a, b) => Number(b.uri === uri) - Number(a.uri === uri));
  }

  isOutdated(uri: string): boolean {
    return this.outdated.has(uri);
  }

  /** Outdated, and past its grace. */
  hasLapsed(uri: string): boolean {
    return this.outdated.has(uri) && this.outdated.get(uri) === undefined;
  }

  /** The reports about this file that hold for it as it is, once those that may soon be replaced have been. */
  async current(uri: string, signal?: AbortSignal): Promise<FileReport[]> {
    await this.until(() => this.about(uri).every((report) => !this.outdated.get(report.uri)), signal);
    return this.about(uri).filter((report) => !this.isOutdated(report.uri));
  }

  async until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    while (!condition()) await once(this, 'change', { signal });
  }

  put(report: FileReport): void {
    this.remove(report.uri);
    this.byUri.set(report.uri, report);
  }

  /** A report that still holds says more. */
  putPreview(preview: FileReport): void {
    const report = this.byUri.get(preview.uri);
    if (report && !isFaultReport(report) && !this.isOutdated(preview.uri)) return;
    this.previews.set(preview.uri, preview);
    this.changed();
  }

  remove(uri: string): void {
    this.previews.delete(uri);
    clearTimeout(this.outdated.get(uri));
    this.outdated.delete(uri);
    this.byUri.delete(uri);
    this.changed();
  }

  outdate(uri: string): void {
    if (this.previews.delete(uri)) this.changed();
    if (!this.byUri.has(uri) || this.hasLapsed(uri)) return;
    if (!this.outdated.has(uri)) this.changed();
    clearTimeout(this.outdated.get(uri));
    const lapse = () => {
      this.outdated.set(uri, undefined);
      this.changed();
    };
    this.outdated.set(uri, setTimeout(lapse, GRACE_MS));
  }

  setActivities(activities: Activity[]): void {
    for (const previewed of this.previews.keys()) {
      if (activities.some(({ uri, stage }) => uri === previewed && stage === 'analysing')) continue;
      this.previews.delete(previewed);
      this.changed();
    }
    if (activities.length === 0 && this.activities.length === 0) return;
    this.activities = activities;
    this.changed();
  }

  private changed(): void {
    this.nextChange ??= setTimeout(() => {
      this.nextChange = undefined;
      this.emit('change');
    }, CHANGE_INTERVAL_MS);
  }
}
