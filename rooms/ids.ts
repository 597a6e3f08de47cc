import { randomBytes } from "node:crypto";

export function newSecret(): string {
  return randomBytes(32).toString("hex");
}

/** 72 random bits in letters and digits, since a private match's id is its password. */
export function newId(): string {
  const id = randomBytes(9).toString("base64url");
  return /[-_]/.test(id) ? newId() : id;
}
