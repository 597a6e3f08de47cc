import { chacha20 } from "@noble/ciphers/chacha.js";
import { hexToBytes } from "@noble/hashes/utils.js";

export interface Random {
  /** A whole number from 0 to `below` − 1, without bias. `below` is at most 2³². */
  int(below: number): number;
  /** A number from 0 up to but not including 1, of 32 random bits. */
  float(): number;
  pick<Item>(items: readonly Item[]): Item;
  /** Shuffles in place, and returns the same array. Of a module's constant it gives a shuffled copy. */
  shuffle<Item>(items: readonly Item[]): Item[];
}

/** All that a generator is: a 256-bit key in hex, and how many 32-bit words have been drawn. */
export interface RandomState {
  key: string;
  position: number;
}

const WORD_VALUES = 0x1_0000_0000;
const BLOCK_WORDS = 16;
const CHUNK_WORDS = 4 * BLOCK_WORDS;
const NONCE = new Uint8Array(12);
const ZEROS = new Uint8Array(4 * CHUNK_WORDS);

/**
 * Draws little-endian words from the ChaCha20 stream (RFC 8439, zero nonce) and counts them in
 * `state`, so that storing `state` stores the generator.
 */
export function randomFrom(state: RandomState): Random {
  let chunkIndex = -1;
  let chunk: DataView;

  function word(): number {
    const index = Math.floor(state.position / CHUNK_WORDS);
    if (index !== chunkIndex) {
      const block = (index * CHUNK_WORDS) / BLOCK_WORDS;
      const bytes = chacha20(hexToBytes(state.key), NONCE, ZEROS, undefined, block);
      chunk = new DataView(bytes.buffer, bytes.byteOffset);
      chunkIndex = index;
    }
    return chunk.getUint32(4 * (state.position++ % CHUNK_WORDS), true);
  }

  function int(below: number): number {
    if (!Number.isInteger(below) || below < 1 || below > WORD_VALUES) {
      throw new RangeError(`random.int(${below}): give a whole number from 1 to 2^32`);
    }
    // Words past the last whole multiple of `below` would favour small results.
    const limit = WORD_VALUES - (WORD_VALUES % below);
    let value = word();
    while (value >= limit) value = word();
    return value % below;
  }

  return randomWith(int, () => word() / WORD_VALUES);
}

/** A generator whose other draws all come from these two. */
export function randomWith(int: Random["int"], float: Random["float"]): Random {
  return {
    int,
    float,
    pick(items) {
      if (items.length === 0) throw new RangeError("random.pick([]): there is nothing to pick");
      return items[int(items.length)];
    },
    shuffle<Item>(given: readonly Item[]) {
      const items = Object.isFrozen(given) ? [...given] : (given as Item[]);
      for (let last = items.length - 1; last > 0; last--) {
        const other = int(last + 1);
        [items[last], items[other]] = [items[other], items[last]];
      }
      return items;
    },
  };
}
