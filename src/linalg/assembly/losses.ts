// Each loss reads the columns η and y, and writes a run of three: ℓ, ℓ′ and ℓ″.
import { COLUMN } from './block';

function write(at: usize, value: f64, slope: f64, curvature: f64): void {
  store<f64>(at, value);
  store<f64>(at, slope, COLUMN);
  store<f64>(at, curvature, 2 * COLUMN);
}

/** ½r² with r = η − y */
export function squaredLoss(out: usize, eta: usize, y: usize): void {
  eta <<= 3;
  y <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 16, eta += 16, y += 16) {
    const residual = f64x2.sub(v128.load(eta), v128.load(y));
    v128.store(at, f64x2.mul(f64x2.mul(residual, residual), f64x2.splat(0.5)));
    v128.store(at, residual, COLUMN);
    v128.store(at, f64x2.splat(1), 2 * COLUMN);
  }
}

/** ½r² within δ, else δ(|r| − δ/2). Beyond δ, ℓ″ is `damping` times the weight of reweighted least squares. */
export function huberLoss(out: usize, eta: usize, y: usize, delta: f64, damping: f64): void {
  for (let i: usize = 0; i < COLUMN; i += 8) {
    const residual = load<f64>((eta << 3) + i) - load<f64>((y << 3) + i);
    const size = abs(residual);
    if (size <= delta) write((out << 3) + i, 0.5 * size * size, residual, 1);
    else write((out << 3) + i, delta * (size - delta / 2), copysign(delta, residual), (damping * delta) / size);
  }
}

/** log(1 + e^η) − yη, through e^−|η|, which neither overflows nor cancels. */
export function logisticLoss(out: usize, eta: usize, y: usize): void {
  // Apart from the logs, since short loops let the processor overlap rows.
  for (let i: usize = 0; i < COLUMN; i += 8) store<f64>((out << 3) + i, Math.exp(-abs(load<f64>((eta << 3) + i))));
  for (let i: usize = 0; i < COLUMN; i += 8) {
    const score = load<f64>((eta << 3) + i);
    const odds = load<f64>((out << 3) + i);
    const sum = 1 + odds;
    const greater = 1 / sum;
    const sign = copysign<f64>(1, score);
    const miss = 0.5 + 0.5 * sign - load<f64>((y << 3) + i);
    // log1p(odds): the second term restores what rounding took from the sum.
    const softplus = Math.log(sum) + (odds - (sum - 1)) * greater;
    write((out << 3) + i, softplus + miss * score, miss - sign * odds * greater, odds * greater * greater);
  }
}

/** e^η − yη − y + y log y */
export function poissonLoss(out: usize, eta: usize, y: usize): void {
  for (let i: usize = 0; i < COLUMN; i += 8) {
    const score = load<f64>((eta << 3) + i);
    const count = load<f64>((y << 3) + i);
    const mean = Math.exp(score);
    write((out << 3) + i, mean - count + (count > 0 ? count * (Math.log(count) - score) : 0), mean - count, mean);
  }
}

/** y e^−η + η − log y − 1 */
export function gammaLoss(out: usize, eta: usize, y: usize): void {
  for (let i: usize = 0; i < COLUMN; i += 8) {
    const excess = Math.log(load<f64>((y << 3) + i)) - load<f64>((eta << 3) + i);
    const ratio = Math.exp(excess);
    write((out << 3) + i, ratio - 1 - excess, 1 - ratio, ratio);
  }
}

/** η += hℓ′/(1 − hℓ″), given a run of losses. Then h becomes 1 where hℓ″ reaches `limit`, and 0 elsewhere. */
export function leaveOneOut(eta: usize, h: usize, losses: usize, limit: f64): void {
  const ones = f64x2.splat(1);
  h <<= 3;
  losses <<= 3;
  for (let at = eta << 3, end = at + COLUMN; at < end; at += 16, h += 16, losses += 16) {
    const leverage = v128.load(h);
    const saturation = f64x2.mul(leverage, v128.load(losses, 2 * COLUMN));
    const change = f64x2.div(f64x2.mul(leverage, v128.load(losses, COLUMN)), f64x2.sub(ones, saturation));
    v128.store(at, f64x2.add(v128.load(at), change));
    v128.store(h, v128.and(ones, f64x2.ge(saturation, f64x2.splat(limit))));
  }
}
