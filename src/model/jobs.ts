import { PRODUCT_JOB } from '../linalg/product';
import { TILE_JOB } from '../linalg/tile-factor';
import type { ChunkJob } from '../parallel/compute';
import { SLOPE_GRAM_JOB } from './amplification';
import { RADIUS_JOB } from './attack';
import { KERNEL_JOBS } from './kernel/jobs';
import { PROBE_JOB } from './probe';
import { ROBUST_LOSS_JOB } from './robust-loss';
import { SCORE_JOB } from './score';
import { PREDICT_JOB } from './terms/products';

/** Every pass over rows that a helper thread can take part in. */
export const MODEL_JOBS: ChunkJob<unknown, unknown>[] = [
  PRODUCT_JOB,
  TILE_JOB,
  RADIUS_JOB,
  PROBE_JOB,
  SCORE_JOB,
  PREDICT_JOB,
  SLOPE_GRAM_JOB,
  ROBUST_LOSS_JOB,
  ...KERNEL_JOBS,
];
