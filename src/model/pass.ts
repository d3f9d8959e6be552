import { CHUNK_WORK } from '../linalg/product';
import { BLOCK, KernelMemory } from '../linalg/memory';
import type { ChunkJob } from '../parallel/compute';
import type { RowData } from './rows';

/** A pass over rows in fixed chunks, each a whole number of blocks. */
export interface Pass {
  rows: RowData;
  chunkRows: number;
}

/** Equal chunks of a few milliseconds, given the multiply-adds for one row. */
export function passOver(rows: RowData, workPerRow: number): Pass & { chunks: number } {
  const blocks = Math.ceil(rows.count / BLOCK);
  const most = Math.min(64, Math.max(4, Math.floor(CHUNK_WORK / (BLOCK * workPerRow))));
  const chunkRows = BLOCK * Math.ceil(blocks / Math.ceil(blocks / most));
  return { rows, chunkRows, chunks: Math.ceil(rows.count / chunkRows) };
}

/** The blocks of one chunk, as their first row and their number of rows. */
export function blocksOf({ rows, chunkRows }: Pass, chunk: number): { from: number; count: number }[] {
  const end = Math.min(rows.count, (chunk + 1) * chunkRows);
  const blocks = [];
  for (let from = chunk * chunkRows; from < end; from += BLOCK)
    blocks.push({ from, count: Math.min(BLOCK, end - from) });
  return blocks;
}

export interface BlockWork<Output> {
  add(from: number, count: number): void;
  /** The sums since the last call. */
  take(): Output;
}

/** Laying out a pass can cost as much as a chunk of it, so a thread keeps the layout until its scratch is taken. */
export function blockJob<Input extends Pass, Output>(
  name: string,
  prepare: (pass: Input, space: KernelMemory) => BlockWork<Output>,
): ChunkJob<Input, Output> {
  return {
    name,
    run(pass, chunk) {
      const work = KernelMemory.scratchFor(pass, (space) => prepare(pass, space));
      for (const { from, count } of blocksOf(pass, chunk)) work.add(from, count);
      return work.take();
    },
  };
}
