/**
 * Work that splits into numbered chunks. `run` is pure, and its input and output survive structured cloning, so any
 * thread may take any chunk. Large arrays in the input should be shared ones, which are not copied.
 */
export interface ChunkJob<Input, Output> {
  name: string;
  run(input: Input, chunk: number): Output;
}

/** Where long work runs, and how it gives way. */
export interface Compute {
  /** Runs every chunk, and hands the outputs to `take` in chunk order, so that no result depends on the threads. */
  each<Input, Output>(
    job: ChunkJob<Input, Output>,
    input: Input,
    chunks: number,
    take: (output: Output, chunk: number) => void,
  ): Promise<void>;
  /** Long loops await this often. It lets more urgent work run, and throws if this work is cancelled. */
  checkpoint(): Promise<void>;
  /** Says what is being done now, for a progress display. */
  progress(activity: string): void;
}

/** The host's side of `Compute`. */
export type Pace = Pick<Compute, 'checkpoint' | 'progress'>;

export const UNINTERRUPTED: Pace = { checkpoint: () => Promise.resolve(), progress: () => undefined };

/** Runs everything on the calling thread. */
export function serialCompute(pace: Pace = UNINTERRUPTED): Compute {
  return {
    checkpoint: () => pace.checkpoint(),
    progress: (activity) => pace.progress(activity),
    async each(job, input, chunks, take) {
      for (let chunk = 0; chunk < chunks; chunk++) {
        await pace.checkpoint();
        take(job.run(input, chunk), chunk);
      }
    },
  };
}

/** Zeros that every thread can read without a copy. */
export function sharedFloats(length: number): Float64Array {
  return new Float64Array(new SharedArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT));
}
