import type { ChunkJob } from '../parallel/compute';
import { PARSE_PIECE } from './piece';

export const TABLE_JOBS: readonly ChunkJob<unknown, unknown>[] = [PARSE_PIECE];
