import { CommanderError } from 'commander';
import { complain, flushed } from './output';
import { runProgram } from './program';
import { Refusal, STATUS } from './status';

function statusOfFailure(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? STATUS.passed : STATUS.unusable;
  const message = error instanceof Error ? error.message : String(error);
  complain(error instanceof Refusal ? message : `robustlint could not go on: ${message}`);
  return STATUS.unusable;
}

async function main(): Promise<never> {
  const status = await runProgram(process.argv.slice(2)).catch(statusOfFailure);
  // Leaving at once is quicker than waiting for the threads and the heap to be taken apart.
  process.exit((await flushed()) ? status : STATUS.unusable);
}

// A run that breaks off must look like neither a pass nor a finding, which Node's own statuses 0 and 1 would.
process.exitCode = STATUS.unusable;
process.on('uncaughtException', (error) => process.exit(statusOfFailure(error)));
void main();
