/** An error whose message is a sentence for the person who asked. It never ends a match. */
export class Refusal extends Error {
  override name = "Refusal";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
