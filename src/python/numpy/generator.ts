import type { Context } from '../values/context';
import { PyObject } from '../values/value';

const [SIZE, SHIFT] = [624, 397];

/** NumPy's legacy generator: MT19937, seeded from a 32-bit integer. */
export class RandomState extends PyObject {
  readonly typeName = 'RandomState';
  private readonly state = new Uint32Array(SIZE);
  private used = SIZE;

  constructor(seed: number) {
    super();
    this.state[0] = seed;
    for (let index = 1; index < SIZE; index++) {
      const previous = this.state[index - 1];
      this.state[index] = Math.imul(1812433253, previous ^ (previous >>> 30)) + index;
    }
  }

  /** Fisher–Yates from the last place down, drawing by masked rejection. */
  shuffle<T extends number[] | Int32Array>(items: T): T {
    for (let index = items.length - 1; index > 0; index--) {
      const mask = 0xffffffff >>> Math.clz32(index);
      let other = this.draw() & mask;
      while (other > index) other = this.draw() & mask;
      [items[index], items[other]] = [items[other], items[index]];
    }
    return items;
  }

  /** Uniform on [0, 1), from 53 bits. */
  uniform(): number {
    return ((this.draw() >>> 5) * 2 ** 26 + (this.draw() >>> 6)) / 2 ** 53;
  }

  private draw(): number {
    const { state } = this;
    if (this.used === SIZE) {
      for (let index = 0; index < SIZE; index++) {
        const bits = (state[index] & 0x80000000) | (state[(index + 1) % SIZE] & 0x7fffffff);
        state[index] = state[(index + SHIFT) % SIZE] ^ (bits >>> 1) ^ (bits & 1 ? 0x9908b0df : 0);
      }
      this.used = 0;
    }
    let bits = state[this.used++];
    bits ^= bits >>> 11;
    bits ^= (bits << 7) & 0x9d2c5680;
    bits ^= (bits << 15) & 0xefc60000;
    return (bits ^ (bits >>> 18)) >>> 0;
  }
}

/** The generator behind `np.random`. Spoiling it only forgets the seed. */
export class GlobalRandom extends PyObject {
  readonly typeName = 'module';
  generator?: RandomState;

  override spoil(): void {
    this.generator = undefined;
  }
}

/** The global generator, to draw from. Undefined if it was never seeded, or something unknown may have drawn since. */
export function globalGenerator(context: Context): RandomState | undefined {
  const global = context.singleton(GlobalRandom);
  context.mutate(global);
  return global.generator;
}
