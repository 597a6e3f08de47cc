import type { RefusalCode, Refused } from "./refusals.ts";

/** An error whose message is a sentence for the person who asked. From rules it is a fault like any. */
export class Refusal extends Error implements Refused {
  override name = "Refusal";
  readonly code: RefusalCode;

  constructor(why: string | Refused, options?: ErrorOptions) {
    super(typeof why === "string" ? why : why.message, options);
    this.code = typeof why === "string" ? "refused" : why.code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
