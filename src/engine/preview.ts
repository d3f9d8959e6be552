import type { Compute } from '../parallel/compute';
import type { FileReport } from '../protocol/report';
import type { Analyst } from './analyst';
import { examine } from './examine';
import type { Revision } from './read';
import { fileReport } from './report';

/** Gives a file's models with their own figures alone, each marked `unchecked`. */
export type Preview = (compute: Compute) => Promise<FileReport>;

/** It fits the models apart from their analysis, whose passes and so whose last digits it leaves as they are. */
export function previewOf(revision: Revision, analyst: Analyst): Preview {
  return async (compute) => {
    const options = { ...revision.options, select: [], verify: 'none' as const, dashboard: false };
    const examination = await examine({ ...revision, options, pace: compute }, analyst, compute);
    return fileReport({ ...examination, fits: examination.fits.map((fit) => ({ ...fit, unchecked: true })) });
  };
}
