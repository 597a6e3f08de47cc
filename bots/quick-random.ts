import { randomWith, type Random } from "../rules/random.ts";

const WORD_VALUES = 0x1_0000_0000;

/** The word at a position of a seed's stream (SplitMix, in 32 bits). */
export function wordAt(seed: number, position: number): number {
  let word = (seed + Math.imul(position, 0x9e3779b9)) | 0;
  word = Math.imul(word ^ (word >>> 16), 0x21f0aaad);
  word = Math.imul(word ^ (word >>> 15), 0x735a2d97);
  return (word ^ (word >>> 15)) >>> 0;
}

/** The same as a number from 0 up to but not including 1. */
export function floatAt(seed: number, position: number): number {
  return wordAt(seed, position) / WORD_VALUES;
}

export function seedFrom(random: Random): number {
  return random.int(WORD_VALUES) | 0;
}

/** A generator that costs nothing to start. It can be predicted, so it is only for imagined matches. */
export function quickRandom(seed: number, state = { position: 0 }): Random {
  const float = (): number => floatAt(seed, state.position++);
  return randomWith((below) => Math.floor(float() * below), float);
}
