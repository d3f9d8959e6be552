// Whether all rows are a kernel model's centres, or how many landmarks stand in for them.
import type { Matrix } from '../../linalg/matrix';
import type { Compute } from '../../parallel/compute';
import type { Kernel } from '../../spec/spec';
import { type RowData, sampleRows, weightsOf } from '../rows';
import { chooseLandmarks } from './landmarks';
import { type Basis, embedAll, ownValues } from './values';

/** Up to this many rows, all are centres. */
const FEW_ROWS = 2000;

const USUAL_LANDMARKS = 500;

/** A fit on m landmarks takes a few times nm² multiply-adds. Beyond the usual number, nm² stays within this. */
const MOST_WORK = 4e9;

/** The rows on which the exact kernel takes about as long as that, with and without the dual solution. */
const MOST_EXACT = { dual: 4000, features: 2500 };

/** Landmarks are chosen among a fixed sample of this many rows, or of twice their number. */
const CANDIDATES = 4000;

/** How many centres to ask for at first, and how many if those leave too much error. */
export function centreCounts({ landmarks, centers }: Kernel, rows: number, isDual: boolean): number[] {
  if (rows <= FEW_ROWS) return [rows];
  if (landmarks !== undefined) return [Math.min(landmarks, rows)];
  // Landmarks cannot move, so they would answer another question however small their error.
  if (rows <= MOST_EXACT[isDual ? 'dual' : 'features']) return centers === 'moving' ? [rows] : [USUAL_LANDMARKS, rows];
  const most = 100 * Math.floor(Math.sqrt(MOST_WORK / rows) / 100 + 0.5);
  return most > USUAL_LANDMARKS ? [USUAL_LANDMARKS, most] : [USUAL_LANDMARKS];
}

/** All the rows, or at most `count` landmarks. Undefined where the kernel's values are not finite. */
export async function centresOf(
  { kernel, ...coordinates }: Omit<Basis, 'centres'>,
  rows: RowData,
  count: number,
  compute: Compute,
): Promise<Matrix | undefined> {
  const candidates = sampleRows(rows, Math.max(CANDIDATES, 2 * count));
  const z = embedAll(coordinates, candidates);
  if (!ownValues(kernel, z).every(Number.isFinite)) return undefined;
  return count < rows.count ? chooseLandmarks(kernel, z, weightsOf(candidates), count, compute) : z;
}
