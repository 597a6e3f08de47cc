// What zod finds, as refusals.
import type { ZodError, ZodType } from "zod";
import { printable } from "./printable.ts";
import { Refusal } from "./refusal.ts";
import { refused } from "./refusals.ts";

const MAX_COMPLAINT_LENGTH = 300;

/**
 * The first fault that zod found, as a sentence: `Bad move: x: Too big: expected …`. A refinement
 * with `params: { forPlayers: true }` has a whole sentence of its own.
 */
export function complaint(what: string, error: ZodError): string {
  const issue = error.issues[0];
  const { path, message } = issue;
  if (issue.code === "custom" && issue.params?.forPlayers) return message;
  const place = path.length > 0 ? `${path.map(String).join(".")}: ` : "";
  return sentence(`Bad ${what}: ${place}${message}`);
}

/** A refusal that quotes its asker, made short and printable. */
export function sentence(text: string): string {
  return printable(text.slice(0, MAX_COMPLAINT_LENGTH));
}

export function parseOrRefuse<Value>(what: string, shape: ZodType<Value>, input: unknown): Value {
  const parsed = shape.safeParse(input);
  if (!parsed.success) throw new Refusal(refused(complaint(what, parsed.error), "badRequest"));
  return parsed.data;
}
