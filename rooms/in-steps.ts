import type { Guard, Guarded } from "../match/services.ts";

export class Runaway extends Error {
  override name = "Runaway";
}

/** Runs a generator under the guard, a few steps at a time. One that is cut off begins anew. */
export async function inSteps<Result>(
  guard: Guard,
  { owner, match }: Pick<Guarded<unknown>, "owner" | "match">,
  begin: () => Iterator<unknown, Result>,
): Promise<Result> {
  let steps: Iterator<unknown, Result> | undefined;
  let cutOffs = 0;
  function run(hasTime: () => boolean): IteratorResult<unknown, Result> {
    if (cutOffs > 1) throw new Runaway("The game's code did not return within a second.");
    steps ??= begin();
    for (;;) {
      const next = steps.next();
      if (next.done || !hasTime()) return next;
    }
  }
  function undo(): void {
    steps = undefined;
    cutOffs++;
  }
  for (;;) {
    const next = await guard({ owner, match, run, undo });
    if (next.done) return next.value;
  }
}
