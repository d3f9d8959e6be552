const SIZE = 624;
const SHIFT = 397;

/** NumPy's legacy `RandomState(seed)`: the Mersenne Twister of Matsumoto and Nishimura, draw for draw. */
export class MersenneTwister {
  private readonly state = new Uint32Array(SIZE);
  private used = SIZE;

  /** `seed` is a whole number below 2³². */
  constructor(seed: number) {
    const { state } = this;
    state[0] = seed;
    for (let i = 1; i < SIZE; i++) state[i] = Math.imul(1812433253, state[i - 1] ^ (state[i - 1] >>> 30)) + i;
  }

  /** In place, by Fisher–Yates from the last item down. */
  shuffle<Items extends number[] | Int32Array>(items: Items): Items {
    for (let last = items.length - 1; last > 0; last--) {
      const other = this.atMost(last);
      [items[last], items[other]] = [items[other], items[last]];
    }
    return items;
  }

  permutation(count: number): Int32Array {
    return this.shuffle(new Int32Array(count).map((_, index) => index));
  }

  /** Masks draws to the bit length of `most` and rejects those above it, so no value is favoured. */
  private atMost(most: number): number {
    const mask = 0xffffffff >>> Math.clz32(most);
    for (;;) {
      const value = (this.next() & mask) >>> 0;
      if (value <= most) return value;
    }
  }

  private next(): number {
    if (this.used === SIZE) this.twist();
    let bits = this.state[this.used++];
    bits ^= bits >>> 11;
    bits ^= (bits << 7) & 0x9d2c5680;
    bits ^= (bits << 15) & 0xefc60000;
    return bits ^ (bits >>> 18);
  }

  private twist(): void {
    const { state } = this;
    for (let i = 0; i < SIZE; i++) {
      const joined = (state[i] & 0x80000000) | (state[(i + 1) % SIZE] & 0x7fffffff);
      state[i] = state[(i + SHIFT) % SIZE] ^ (joined >>> 1) ^ (joined & 1 ? 0x9908b0df : 0);
    }
    this.used = 0;
  }
}
