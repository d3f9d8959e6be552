import type { Address, KernelMemory } from './memory';
import { lowerTile, tileLength, type Tiles } from './tiles';

/** Lets the kernels reach tiles. `floats` is their memory in the tiles' precision, and addresses count its entries. */
export interface TileAccess extends Tiles {
  space: KernelMemory;
  /** A column of doubles. */
  floors: Address;
  /** The tile stays until another is read into the same one of two slots. */
  read(tile: number, slot: 0 | 1): Address;
  /** Tile (i, j) of L, which stays for good. All must be of one band. */
  inBand(i: number, j: number): Address;
  write(tile: number, from: Address): void;
}

/** For tiles outside the kernels' memory, with room for `inBand` to keep this many. Allocate nothing after it. */
export function byCopying(space: KernelMemory, { size, floats: outside }: Tiles, kept = 0): TileAccess {
  const [length, perDouble] = [tileLength(size), 8 / outside.BYTES_PER_ELEMENT];
  const [floors, slots] = [space.column(), space.allocate(((2 + kept) * length) / perDouble) * perDouble];
  const floats = outside instanceof Float32Array ? new Float32Array(space.floats.buffer) : space.floats;
  const band: (Address | undefined)[] = [];
  const read = (tile: number, slot: number): Address => {
    floats.set(outside.subarray(tile, tile + length), slots + slot * length);
    return slots + slot * length;
  };
  return {
    size,
    floats,
    space,
    floors,
    read,
    inBand: (i, j) => (band[j] ??= read(lowerTile(size, i, j), 2 + j)),
    write: (tile, from) => outside.set(floats.subarray(from, from + length), tile),
  };
}
