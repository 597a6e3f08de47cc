import type { Stretch, Swarm } from "./swarm.ts";
import { failureOf, type Failure } from "./verdict.ts";

/** The search ends when what held and what failed are this close. */
const PRECISION = 1.15;
/** After a change of load, before the measuring. */
const SETTLE_SECONDS = 1;

interface Search {
  /** The first load to try, and the last. */
  matches: number;
  maxMatches: number;
  /** At each load. */
  seconds: number;
  targetP99Ms: number;
  maxErrors: number;
  rampSeconds(matchesToChange: number): number;
  onStep(step: Step): void;
}

export interface Step {
  matches: number;
  players: number;
  movesPerSecond: number;
  p50: number;
  p99: number;
  errors: number;
  failure?: Failure;
}

export interface Capacity {
  /** The most that met the target; 0 if no load did. */
  players: number;
  matches: number;
  targetP99Ms: number;
  /** At the lightest load that failed. Absent if none did. */
  gaveWay?: Failure;
  steps: Step[];
}

/** Doubles the load until it fails, then halves the gap. `stretch` is that of the load that held. */
export async function findCapacity(
  swarm: Pick<Swarm, "run" | "matches" | "interrupted">,
  search: Search,
): Promise<{ capacity: Capacity; stretch: Stretch }> {
  const { targetP99Ms, maxErrors, maxMatches } = search;
  const steps: Step[] = [];
  let held: Step | undefined;
  let failed: Step | undefined;
  let doubted: Step | undefined;
  let shown: Stretch | undefined;
  for (let matches = search.matches; ;) {
    // Back to the last load that held, so that the joins are tried again too.
    if (doubted?.failure?.part === "errors") {
      await swarm.run(search.rampSeconds(matches - (held?.matches ?? 0)), held?.matches ?? 0);
    }
    doubted = undefined;
    const before = swarm.matches;
    const ramp = await swarm.run(search.rampSeconds(Math.abs(matches - swarm.matches)), matches);
    await swarm.run(SETTLE_SECONDS);
    const stretch = await swarm.run(search.seconds);
    // A step that was cut short proves nothing.
    if (swarm.interrupted) {
      shown ??= stretch;
      break;
    }
    // Players who could not get in are part of this load. On the way down, errors are the last one's.
    const rising = matches > before;
    if (rising) stretch.tally.addErrors(ramp.tally.errors);
    const step = stepOf(matches, stretch, failureOf(stretch, targetP99Ms, maxErrors));
    steps.push(step);
    search.onStep(step);
    // One pause of the machine can fail a load that the server holds, so a failure is tried again.
    if (step.failure && steps.at(-2)?.matches !== matches) {
      doubted = step;
      continue;
    }
    if (step.failure) failed = step;
    else held = step;
    if (!step.failure || !held) shown = stretch;

    const floor = held?.matches ?? 0;
    if (failed ? failed.matches <= Math.max(floor + 1, floor * PRECISION) : matches >= maxMatches)
      break;
    matches = failed ? Math.floor((floor + failed.matches) / 2) : Math.min(2 * matches, maxMatches);
  }
  const { players = 0, matches = 0 } = held ?? {};
  const capacity = { players, matches, targetP99Ms, gaveWay: failed?.failure, steps };
  return { capacity, stretch: shown! };
}

function stepOf(matches: number, stretch: Stretch, failure: Failure | undefined): Step {
  const { tally, seconds, players } = stretch;
  const { p50, p99 } = tally.percentiles("latency");
  const movesPerSecond = Math.round(tally.counts.moves / seconds);
  const errors = tally.errorCount;
  return { matches, players: Math.round(players), movesPerSecond, p50, p99, errors, failure };
}
