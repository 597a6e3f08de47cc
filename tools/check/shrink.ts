import type { Step } from "../../rules/journal.ts";
import { joining } from "../../rules/table.ts";
import { playJournal, playMatch, type TrialSetup, type Attempt } from "./runs.ts";
import type { Subject } from "./subject.ts";

const SHRINK_MS = 15_000;
/** Other matches that are tried, in case one reaches the fault sooner. */
const RIVALS = 200;

/** The shortest journal that could be found with a fault of the same kind. */
export function shrink(
  subject: Subject,
  found: Attempt,
  planOf: (index: number) => TrialSetup,
): Attempt {
  const { kind, final } = found.fault!;
  if (final) return found;
  const deadline = performance.now() + SHRINK_MS;
  const hasTime = (): boolean => performance.now() < deadline;
  const ranOn = found.steps.length >= subject.maxSteps;
  // A seat that is stuck is quick to find, and a match that runs on is not.
  const then = kind === "endless" && !ranOn ? undefined : kind;
  let best = found;

  function consider(run: Attempt): boolean {
    const isBetter = run.fault?.kind === kind && run.steps.length < best.steps.length;
    if (isBetter) best = run;
    return isBetter;
  }
  const retry = (steps: Step[]): boolean =>
    consider(playJournal(subject, { ...best, steps: renumbered(steps) }, then));

  function dropSteps(): void {
    for (let size = best.steps.length >> 1; size >= 1; size = size > 4 ? size >> 1 : size - 1) {
      for (let from = 0; from + size <= best.steps.length && hasTime();) {
        if (!retry(best.steps.toSpliced(from, size))) from += size > 4 ? size : 1;
      }
    }
  }

  function dropAll(): void {
    for (let length = Infinity; best.steps.length < length && hasTime();) {
      length = best.steps.length;
      dropSteps();
    }
  }

  if (ranOn) {
    const start = found.steps.findIndex(({ type }) => type === "start") + 1;
    for (let more = 0; start + more < found.steps.length && hasTime(); more = 2 * more + 1) {
      if (retry(found.steps.slice(0, start + more))) break;
    }
  }
  dropAll();
  for (let index = 0; index < RIVALS && !ranOn && hasTime(); index++) {
    if (consider(playMatch(subject, { ...planOf(index), cutAt: best.steps.length }))) dropAll();
  }
  return best;
}

/** Names the players after their seats again, once a join has been dropped. */
function renumbered(steps: Step[]): Step[] {
  let seat = 0;
  return steps.map((step) => (step.type === "join" ? { ...step, ...joining(seat++) } : step));
}
