/** `count` evenly spaced knots from `low` to `high`, and `degree` more at that spacing on each side. */
export function evenKnots(low: number, high: number, count: number, degree: number): number[] {
  const spacing = (high - low) / (count - 1);
  return Array.from({ length: count + 2 * degree }, (_, i) =>
    i - degree === count - 1 ? high : low + spacing * (i - degree),
  );
}
