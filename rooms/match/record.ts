import { randomBytes } from "node:crypto";
import type { Machine } from "../../rules/machine.ts";
import type { MatchRecord } from "./store.ts";

export function isRated(record: MatchRecord, { state }: Machine): boolean {
  // Someone who never came to the board loses no rating by that.
  if (state.outcome && state.noShow) return false;
  return record.ratable && !state.outcome?.halted && state.seats.every(({ bot }) => !bot);
}

export function newSecret(): string {
  return randomBytes(32).toString("hex");
}

/** 72 random bits in letters and digits, since a private match's id is its password. */
export function newId(): string {
  const id = randomBytes(9).toString("base64url");
  return /[-_]/.test(id) ? newId() : id;
}
