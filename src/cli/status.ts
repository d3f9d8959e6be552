import type { Finding } from '../protocol/report';
import { gravity, type Severity } from '../protocol/rule';

export const STATUS = { passed: 0, findings: 1, unusable: 2 } as const;

export const FAIL_ON = ['warning', 'error', 'never'] as const;
export type FailOn = (typeof FAIL_ON)[number];

/** A call that cannot be carried out. Its message is for the user, and names the cure. */
export class Refusal extends Error {}

export function isAtLeast(severity: Severity, threshold: Severity): boolean {
  return gravity(severity) >= gravity(threshold);
}

export function statusOf({ rule, severity }: Finding, failOn: FailOn): number {
  if (severity === 'error' && (rule === 'config' || rule === 'data')) return STATUS.unusable;
  return failOn !== 'never' && isAtLeast(severity, failOn) ? STATUS.findings : STATUS.passed;
}

export function exitStatus(findings: readonly Finding[], failOn: FailOn): number {
  return findings.reduce<number>((worst, finding) => Math.max(worst, statusOf(finding, failOn)), STATUS.passed);
}
