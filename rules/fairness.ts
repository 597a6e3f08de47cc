import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { canonicalJson } from "./data.ts";
import { randomFrom, type Random } from "./random.ts";

/** Where a match's randomness comes from. Neither part may leave the server before the end. */
export interface Entropy {
  /** 32 random bytes in hex, drawn by the server. */
  secret: string;
  /** A creator's chosen seed, which then makes the key alone. */
  seed?: string;
}

/** What clients are shown before they send their salts. */
export function commitmentTo(secret: string): string {
  return hashText(secret);
}

/** The key of the match's generator. Salts are in the order of the journal. */
export function keyFrom({ secret, seed }: Entropy, salts: readonly string[]): string {
  return hashData(seed === undefined ? ["secret", secret, ...salts] : ["seed", seed]);
}

/** A generator that depends on its labels alone, for bots, tests and generated maps. */
export function seededRandom(...labels: (string | number)[]): Random {
  return randomFrom({ key: keyOfLabels(labels), position: 0 });
}

/** The key of `seededRandom`. It tells nothing of the labels. */
export function keyOfLabels(labels: readonly (string | number)[]): string {
  return hashData(["labels", ...labels]);
}

/** The SHA-256 of a text in UTF-8, in hex. */
export function hashText(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

/** Equal for equal plain data, whatever the order of its keys. */
export function hashData(data: unknown): string {
  return hashText(canonicalJson(data));
}
