import { plain } from './plain';

let lastWrite = Promise.resolve(true);
let failure: NodeJS.ErrnoException | undefined;

// The callback of each write sees its error. Without a listener the stream would throw it as well.
process.stdout.on('error', () => undefined);

/** Writes to standard output. Resolves once the text has left, with false if nobody is reading any more. */
export function print(text: string): Promise<boolean> {
  lastWrite = new Promise((resolve) => {
    process.stdout.write(text, (error) => {
      failure ??= error ?? undefined;
      resolve(!error);
    });
  });
  return lastWrite;
}

/** Waits for all output. A reader that left early, as `head` does, is no failure; a full disk is. */
export async function flushed(): Promise<boolean> {
  await lastWrite;
  if (!failure || failure.code === 'EPIPE') return true;
  complain(`The output could not be written: ${failure.message}`);
  return false;
}

export function complain(message: string): void {
  console.error(`error: ${plain(message)}`);
}
