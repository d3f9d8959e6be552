// Each loss reads the columns η and y, and writes a run of three: ℓ, ℓ′ and ℓ″.
import { COLUMN, fused } from './block';
import { exponential, logarithm, logOnePlus, millsRatio } from './series';

function write(at: usize, value: f64, slope: f64, curvature: f64): void {
  store<f64>(at, value);
  store<f64>(at, slope, COLUMN);
  store<f64>(at, curvature, 2 * COLUMN);
}

function writePair(at: usize, value: v128, slope: v128, curvature: v128): void {
  v128.store(at, value);
  v128.store(at, slope, COLUMN);
  v128.store(at, curvature, 2 * COLUMN);
}

function times(factor: f64, x: v128): v128 {
  return f64x2.mul(f64x2.splat(factor), x);
}

/** ½r² with r = η − y */
export function squaredLoss(out: usize, eta: usize, y: usize): void {
  eta <<= 3;
  y <<= 3;
  for (let at = out << 3, end = at + COLUMN; at < end; at += 16, eta += 16, y += 16) {
    const residual = f64x2.sub(v128.load(eta), v128.load(y));
    writePair(at, times(0.5, f64x2.mul(residual, residual)), residual, f64x2.splat(1));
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
  const ones = f64x2.splat(1);
  // Two short loops let the processor overlap more rows than one long one.
  for (let i: usize = 0; i < COLUMN; i += 16)
    v128.store((out << 3) + i, exponential(f64x2.neg(f64x2.abs(v128.load((eta << 3) + i)))));
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const at = (out << 3) + i;
    const score = v128.load((eta << 3) + i);
    const odds = v128.load(at);
    const greater = f64x2.div(ones, f64x2.add(ones, odds));
    const lesser = f64x2.mul(odds, greater);
    const isPositive = f64x2.gt(score, f64x2.splat(0));
    const miss = f64x2.sub(v128.and(ones, isPositive), v128.load((y << 3) + i));
    v128.store(at, fused(logOnePlus(odds), miss, score));
    v128.store(at, f64x2.add(miss, v128.bitselect(f64x2.neg(lesser), lesser, isPositive)), COLUMN);
    v128.store(at, f64x2.mul(lesser, greater), 2 * COLUMN);
  }
}

/** −log Ψ(z) with z = (2y − 1)η. With λ = ψ(z)/Ψ(z), ℓ′ = −(2y − 1)λ and ℓ″ = λ(λ + z). */
export function probitLoss(out: usize, eta: usize, y: usize): void {
  const ones = f64x2.splat(1);
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const side = f64x2.sub(times(2, v128.load((y << 3) + i)), ones);
    const z = f64x2.mul(side, v128.load((eta << 3) + i));
    const ratio = millsRatio(f64x2.abs(z));
    const logDensity = fused(f64x2.splat(-0.5 * Math.log(2 * Math.PI)), z, times(-0.5, z));
    const density = exponential(logDensity);
    // Below 0, Ψ(z) = ψ·R, which would underflow. Above, Ψ(z) = 1 − ψ·R, which would cancel.
    const isRight = f64x2.gt(z, f64x2.splat(0));
    const aboveHazard = f64x2.div(density, f64x2.sub(ones, f64x2.mul(density, ratio)));
    const hazard = v128.bitselect(aboveHazard, f64x2.div(ones, ratio), isRight);
    const below = f64x2.neg(f64x2.add(logDensity, logarithm(ratio)));
    const value = v128.bitselect(logOnePlus(f64x2.mul(aboveHazard, ratio)), below, isRight);
    writePair((out << 3) + i, value, f64x2.neg(f64x2.mul(side, hazard)), f64x2.mul(hazard, f64x2.add(hazard, z)));
  }
}

/** e^η − yη − y + y log y */
export function poissonLoss(out: usize, eta: usize, y: usize): void {
  for (let i: usize = 0; i < COLUMN; i += 16) v128.store((out << 3) + i, logarithm(v128.load((y << 3) + i)));
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const at = (out << 3) + i;
    const score = v128.load((eta << 3) + i);
    const count = v128.load((y << 3) + i);
    const mean = exponential(score);
    const excess = f64x2.sub(mean, count);
    writePair(at, fused(excess, count, f64x2.sub(v128.load(at), score)), excess, mean);
  }
}

/** y e^−η + η − log y − 1 */
export function gammaLoss(out: usize, eta: usize, y: usize): void {
  const ones = f64x2.splat(1);
  for (let i: usize = 0; i < COLUMN; i += 16) v128.store((out << 3) + i, logarithm(v128.load((y << 3) + i)));
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const at = (out << 3) + i;
    const excess = f64x2.sub(v128.load(at), v128.load((eta << 3) + i));
    const ratio = exponential(excess);
    writePair(at, f64x2.sub(f64x2.sub(ratio, ones), excess), f64x2.sub(ones, ratio), ratio);
  }
}

/** e^((2−p)η)/(2 − p) + y e^((1−p)η)/(p − 1) − y^(2−p)/((p − 1)(2 − p)) */
export function tweedieLoss(out: usize, eta: usize, y: usize, p: f64): void {
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const score = v128.load((eta << 3) + i);
    const amount = v128.load((y << 3) + i);
    const rising = exponential(times(2 - p, score));
    const falling = f64x2.mul(amount, exponential(times(1 - p, score)));
    const own = v128.and(exponential(times(2 - p, logarithm(amount))), f64x2.gt(amount, f64x2.splat(0)));
    const value = f64x2.add(
      times(1 / (2 - p), rising),
      times(1 / (p - 1), f64x2.sub(falling, times(1 / (2 - p), own))),
    );
    writePair(
      (out << 3) + i,
      value,
      f64x2.sub(rising, falling),
      f64x2.add(times(2 - p, rising), times(p - 1, falling)),
    );
  }
}

/** (y + 1/a)·log((1 + a e^η)/(1 + a y)) − yη + y log y. With σ = a e^η/(1 + a e^η), ℓ′ = (y + 1/a)σ − y. */
export function negativeBinomialLoss(out: usize, eta: usize, y: usize, a: f64): void {
  const ones = f64x2.splat(1);
  const logDispersion = f64x2.splat(Math.log(a));
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const score = v128.load((eta << 3) + i);
    const count = v128.load((y << 3) + i);
    const logOdds = f64x2.add(score, logDispersion);
    const odds = exponential(f64x2.neg(f64x2.abs(logOdds)));
    const greater = f64x2.div(ones, f64x2.add(ones, odds));
    const lesser = f64x2.mul(odds, greater);
    const scaled = times(a, count);
    const ofMean = f64x2.add(f64x2.pmax(logOdds, f64x2.splat(0)), logOnePlus(odds));
    const ofCount = v128.bitselect(logOnePlus(scaled), logarithm(f64x2.add(ones, scaled)), f64x2.le(scaled, ones));
    const total = f64x2.add(count, f64x2.splat(1 / a));
    const value = fused(f64x2.mul(total, f64x2.sub(ofMean, ofCount)), count, f64x2.sub(logarithm(count), score));
    // σ/a − y(1 − σ) does not cancel where σ is nearly 1.
    const isLarge = f64x2.gt(logOdds, f64x2.splat(0));
    const rest = f64x2.mul(count, v128.bitselect(lesser, greater, isLarge));
    const slope = f64x2.sub(times(1 / a, v128.bitselect(greater, lesser, isLarge)), rest);
    writePair((out << 3) + i, value, slope, f64x2.mul(total, f64x2.mul(lesser, greater)));
  }
}

/**
 * value = logsumexp(scores) − scores_y over a run of classes, and the next column 1 − p_y, summed from the other classes
 * so that it does not cancel. The scores become the probabilities p, and `misses` gets p − e_y.
 */
export function softmaxLoss(value: usize, misses: usize, scores: usize, classes: usize, y: usize): void {
  const zeros = f64x2.splat(0);
  const toMisses = (misses - scores) << 3;
  for (let i: usize = 0; i < COLUMN; i += 16) {
    const first = (scores << 3) + i;
    const end = first + classes * COLUMN;
    const label = v128.load((y << 3) + i);
    let top = f64x2.splat(-Infinity);
    for (let at = first; at < end; at += COLUMN) top = f64x2.pmax(top, v128.load(at));
    let sum = zeros;
    let others = zeros;
    let own = zeros;
    for (let at = first, k: f64 = 0; at < end; at += COLUMN, k++) {
      const score = f64x2.sub(v128.load(at), top);
      const odds = exponential(score);
      const isOwn = f64x2.eq(label, f64x2.splat(k));
      v128.store(at, odds);
      sum = f64x2.add(sum, odds);
      others = f64x2.add(others, v128.andnot(odds, isOwn));
      own = f64x2.add(own, v128.and(score, isOwn));
    }
    // The logarithm would make a number of NaN, which sum − sum passes on.
    v128.store((value << 3) + i, f64x2.add(f64x2.sub(logarithm(sum), own), f64x2.sub(sum, sum)));
    const share = f64x2.div(f64x2.splat(1), sum);
    const ownMiss = f64x2.neg(f64x2.mul(others, share));
    v128.store((value << 3) + i, f64x2.neg(ownMiss), COLUMN);
    for (let at = first, k: f64 = 0; at < end; at += COLUMN, k++) {
      const probability = f64x2.mul(v128.load(at), share);
      v128.store(at, probability);
      v128.store(at + toMisses, v128.bitselect(ownMiss, probability, f64x2.eq(label, f64x2.splat(k))));
    }
  }
}

/** step = hℓ′/(1 − hℓ″), given a run of losses. Then h becomes 1 where hℓ″ reaches `limit`, and 0 elsewhere. */
export function leaveOneOut(step: usize, h: usize, losses: usize, limit: f64): void {
  const ones = f64x2.splat(1);
  h <<= 3;
  losses <<= 3;
  for (let at = step << 3, end = at + COLUMN; at < end; at += 16, h += 16, losses += 16) {
    const leverage = v128.load(h);
    const saturation = f64x2.mul(leverage, v128.load(losses, 2 * COLUMN));
    v128.store(at, f64x2.div(f64x2.mul(leverage, v128.load(losses, COLUMN)), f64x2.sub(ones, saturation)));
    v128.store(h, v128.and(ones, f64x2.ge(saturation, f64x2.splat(limit))));
  }
}
