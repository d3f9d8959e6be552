import { inject } from 'vitest';

/** How many cases or rounds a slow test goes through. `npm run test:quick` takes the first quarter. */
export function draws(all: number): number {
  return inject('isQuick') ? Math.ceil(all / 4) : all;
}

/** The cases of a slow table. `npm run test:quick` takes every fourth. */
export function sampled<Case>(cases: readonly Case[]): Case[] {
  return cases.filter((_, index) => !inject('isQuick') || index % 4 === 0);
}
