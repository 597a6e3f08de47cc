import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { canonicalJson } from "./data.ts";

/** The SHA-256 of a text in UTF-8, in hex. */
export function hashText(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)));
}

/** Equal for equal plain data, whatever the order of its keys. */
export function hashData(data: unknown): string {
  return hashText(canonicalJson(data));
}
