import { inject } from 'vitest';

/** How many random cases a slow property tries. `npm run test:quick` tries the first quarter. */
export function draws(all: number): number {
  return inject('isQuick') ? Math.ceil(all / 4) : all;
}
