import { isRecord } from "./data.ts";
import type { Position } from "./journal.ts";
import { unpack, type Keeping } from "./pack.ts";
import { packState, type MatchState } from "./state.ts";

/**
 * With the times of the match that it was taken from. Journals keep it for good, so unlike a
 * snapshot it must stay readable when the state changes its form.
 */
type Kept = Pick<
  MatchState,
  "world" | "flow" | "log" | "wait" | "clock" | "turns" | "at" | "startedAt"
>;

export function positionOf(
  rules: Keeping,
  from: MatchState,
  match: string,
  step: number,
): Position {
  const { seats, world, flow, log, wait, clock, turns, at, startedAt } = packState(rules, from);
  const out = seats.map((seat) => seat.out ?? null);
  return {
    match,
    step,
    out,
    state: {
      world: withoutOffers(world),
      flow,
      log,
      wait,
      clock,
      turns,
      at,
      startedAt,
    } satisfies Kept,
  };
}

/** Whoever offered a draw there is not at the new table. */
function withoutOffers(world: unknown): unknown {
  return isRecord(world) && "drawOffers" in world ? { ...world, drawOffers: undefined } : world;
}

/** Puts a match that is starting at the position. Whoever is awaited gets the wait's whole time. */
export function resumeAt(rules: Keeping, state: MatchState, position: Position): void {
  const { at, startedAt = 0, ...parts } = structuredClone(position.state) as Kept;
  const taken = state.seats.values();
  state.seats = position.out.map((out, seat) =>
    out === null
      ? taken.next().value!
      : { player: `absent-${seat}`, name: "Empty seat", bot: "easy", out, moveIds: [] },
  );
  Object.assign(state, parts, { resumed: true, world: unpack(rules, parts.world) });
  const { wait } = state;
  const shift = state.at - (wait?.since ?? at);
  state.startedAt = startedAt + shift;
  if (wait) wait.since += shift;
  if (wait?.dueAt !== undefined) wait.dueAt += shift;
}
