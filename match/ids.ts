import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";

export function newSecret(): string {
  return bytesToHex(randomBytes(32));
}

/** 72 random bits in letters and digits, since a private match's id is its password. */
export function newId(): string {
  const id = btoa(String.fromCharCode(...randomBytes(9)));
  return /[+/]/.test(id) ? newId() : id;
}
