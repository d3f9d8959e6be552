import type { Step } from '../spec/step';

type Spline = Extract<Step, { kind: 'spline' }>;

/** A B-spline's value and slope, continued outside its range as the step says. */
export function splineAt({ knots, degree, index, outside }: Spline, x: number): [number, number] {
  if (Number.isNaN(x)) return [NaN, NaN];
  const last = knots.length - 1 - degree;
  const inside = Math.min(Math.max(x, knots[degree]), knots[last]);
  if (inside < knots[index] || inside > knots[index + degree + 1]) return [0, 0];

  // The upper end of the range belongs to the last interval that is not empty.
  let span = last - 1;
  while (span > degree && (knots[span] > inside || knots[span] === knots[span + 1])) span--;

  // Cox–de Boor: Bᵢ,ₖ = (x − tᵢ)·Bᵢ,ₖ₋₁/(tᵢ₊ₖ − tᵢ) + (tᵢ₊ₖ₊₁ − x)·Bᵢ₊₁,ₖ₋₁/(tᵢ₊ₖ₊₁ − tᵢ₊₁), where 0/0 = 0.
  const level: number[] = [];
  for (let j = 0; j <= degree; j++) level.push(Number(index + j === span));
  let slope = 0;
  for (let k = 1; k <= degree; k++) {
    for (let j = 0, i = index; j <= degree - k; j++, i++) {
      const rising = level[j] && level[j] / (knots[i + k] - knots[i]);
      const falling = level[j + 1] && level[j + 1] / (knots[i + k + 1] - knots[i + 1]);
      level[j] = (inside - knots[i]) * rising + (knots[i + k + 1] - inside) * falling;
      slope = k * (rising - falling);
    }
  }
  if (x === inside) return [level[0], slope];
  return outside === 'linear' ? [level[0] + (x - inside) * slope, slope] : [level[0], 0];
}
