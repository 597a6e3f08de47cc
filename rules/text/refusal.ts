import type { ZodError, ZodType } from "zod";

/** An error whose message is a sentence for the person who asked. It never ends a match. */
export class Refusal extends Error {
  override name = "Refusal";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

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
  if (!parsed.success) throw new Refusal(complaint(what, parsed.error));
  return parsed.data;
}

/** Control characters, and those that reorder the text around them. */
export const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028-\u202e\u2066-\u2069]/u;

/** Someone else's text, made safe for a terminal. */
export function printable(text: string): string {
  return text.replace(new RegExp(UNPRINTABLE, "gu"), "_");
}
