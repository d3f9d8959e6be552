import { createHash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import type * as Sarif from 'sarif';
import { version } from '../../../package.json';
import type { Finding, Place } from '../../protocol/report';
import { RULE_NAMES, type RuleName, type Severity } from '../../protocol/rule';
import { explain, RULES } from '../../rules';
import type { Sources } from '../../spec/reading';
import { pathOf } from '../paths';
import { plain, plainJson } from '../plain';
import { type Result, shownFindings } from '../result';
import type { CheckSettings } from '../settings';
import { exitStatus } from '../status';
import { Documents } from './documents';
import { lineHashes } from './line-hash';
import { findingsOnDisk } from './on-disk';
import { summaryOf } from './summary';

const SCHEMA = 'https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json';

const LEVELS: Record<Severity, Sarif.Result.level> = {
  error: 'error',
  warning: 'warning',
  information: 'note',
  hint: 'note',
};

/** SARIF reads `{0}` in a message as a placeholder, and `[text](target)` as a link. */
function message(text: string): Sarif.Message {
  const literal = plain(text).replace(/[{}]/g, '$&$&');
  return { text: literal.includes('](') ? literal.replace(/[\\[\]]/g, '\\$&') : literal };
}

function physicalLocation({ uri, range: { start, end } }: Place): Sarif.PhysicalLocation {
  const path = pathOf(uri);
  const relative = { uri: path.split('/').map(encodeURIComponent).join('/'), uriBaseId: '%SRCROOT%' };
  return {
    // A file on another Windows drive has no relative path.
    artifactLocation: isAbsolute(path) ? { uri } : relative,
    region: { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column },
  };
}

function descriptor(name: RuleName): Sarif.ReportingDescriptor {
  const { summary, severity } = RULES[name];
  const help = explain(name);
  return {
    id: name,
    name,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: help, markdown: help },
    defaultConfiguration: severity === 'off' ? { enabled: false } : { level: LEVELS[severity] },
    properties: { tags: ['robustness'] },
  };
}

function sarifResult(finding: Finding, fingerprint: string, primaryLocationLineHash?: string): Sarif.Result {
  return {
    ruleId: finding.rule,
    ruleIndex: RULE_NAMES.indexOf(finding.rule),
    level: LEVELS[finding.severity],
    message: message(finding.message),
    locations: [{ physicalLocation: physicalLocation(finding.place) }],
    relatedLocations: finding.related.map((other, index) => ({
      id: index + 1,
      physicalLocation: physicalLocation(other.place),
      message: message(other.message),
    })),
    partialFingerprints: { 'robustlint/v1': fingerprint, ...(primaryLocationLineHash && { primaryLocationLineHash }) },
  };
}

/** Hashes of the files, the rule and the thing that the finding is about. Twins are told apart by their order. */
function fingerprints(findings: readonly Finding[]): string[] {
  const seen = new Map<string, number>();
  return findings.map(({ place, origin = place.uri, rule, id }) => {
    const identity = JSON.stringify([pathOf(origin), pathOf(place.uri), rule, id]);
    const occurrence = (seen.get(identity) ?? 0) + 1;
    seen.set(identity, occurrence);
    return `${createHash('sha256').update(identity).digest('hex').slice(0, 32)}:${occurrence}`;
  });
}

/** A finding on a file that cannot be read has none. */
async function hashesOfLines(findings: readonly Finding[], sources: Sources): Promise<(string | undefined)[]> {
  const [documents, files] = [new Documents(sources), new Map<string, ReturnType<typeof lineHashes>>()];
  for (const { place } of findings) {
    const text = files.has(place.uri) ? undefined : await documents.file(place);
    if (text !== undefined) files.set(place.uri, lineHashes(text));
  }
  return findings.map(({ place }) => files.get(place.uri)?.(place.range.start.line));
}

export async function asSarif(result: Result, settings: CheckSettings, sources: Sources): Promise<string> {
  const findings = await findingsOnDisk(shownFindings(result, settings.hints), sources);
  const [hashes, lines] = [fingerprints(findings), await hashesOfLines(findings, sources)];
  const [verdict] = summaryOf(result, settings);
  const invocation: Sarif.Invocation = {
    executionSuccessful: true,
    exitCode: exitStatus(result.findings, settings.failOn),
    toolExecutionNotifications: [{ level: result.models.length > 0 ? 'note' : 'warning', message: message(verdict) }],
  };
  const log: Sarif.Log = {
    $schema: SCHEMA,
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'robustlint', version, semanticVersion: version, rules: RULE_NAMES.map(descriptor) } },
        invocations: [invocation],
        columnKind: 'utf16CodeUnits',
        results: findings.map((finding, index) => sarifResult(finding, hashes[index], lines[index])),
      },
    ],
  };
  return plainJson(log, settings.watch);
}
