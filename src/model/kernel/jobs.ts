import { KERNEL_TILES_JOB } from './centre-kernel';
import { LANDMARK_JOB } from './landmarks';
import { KERNEL_GRAM_JOB, KERNEL_PREDICT_JOB, KERNEL_SUM_JOB } from './passes';
import { KERNEL_SCORE_JOB } from './score';

export const KERNEL_JOBS = [
  LANDMARK_JOB,
  KERNEL_TILES_JOB,
  KERNEL_PREDICT_JOB,
  KERNEL_SUM_JOB,
  KERNEL_GRAM_JOB,
  KERNEL_SCORE_JOB,
];
