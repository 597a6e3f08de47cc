// The fixed steps of a real-time match.
import { TICK_MS, TICKS_PER_SECOND, type Inputs, type TickRules } from "../rules/contract.ts";
import { addBotInputs } from "./bots.ts";
import { take, type Match } from "./match.ts";

const DEFAULT_PATCHES_PER_SECOND = 15;
/** A match that is further behind than this slows down. */
const MAX_TICKS_OWED = 5;

export function ticksPerPatch({ game }: Pick<Match, "game">): number {
  const { patchesPerSecond = DEFAULT_PATCHES_PER_SECOND } = game;
  return Math.max(1, Math.round(TICKS_PER_SECOND / patchesPerSecond));
}

/** Starts or stops the ticking. All matches tick at the same moments, and so share their commits. */
export function regulateTicks(match: Match): void {
  const ticks = match.isRealTime && match.machine.state.phase === "playing";
  if (!ticks || match.stoppedAt !== undefined) match.nextTickAt = undefined;
  else match.nextTickAt ??= (Math.floor(match.now / TICK_MS) + 1) * TICK_MS;
}

/** How many `inputs` the match is waiting for. */
export function ticksOwed({ nextTickAt = Infinity }: Match, now: number): number {
  return Math.max(0, Math.min(MAX_TICKS_OWED, Math.floor((now - nextTickAt) / TICK_MS) + 1));
}

/** Takes one tick with what the seats have sent, less what does not fit the rules' shape. */
export function tick(match: Match, sent: Inputs): void {
  const { seats } = match.machine.state;
  if (match.nextTickAt === undefined) return;
  const shape = (match.machine.rules as TickRules).input;
  const inputs: Inputs = {};
  for (const seat in sent) {
    const taken = sent[seat]!.flatMap(({ lag, ...input }) => {
      const { data } = shape.safeParse(input);
      return data ? { ...data, lag } : [];
    });
    if (taken.length > 0 && seats[seat].out === undefined) inputs[seat] = taken;
  }
  addBotInputs(match, inputs);
  take(match, { type: "tick", inputs });
}

/** Sets the next tick after those that have just been taken or, if it had to be, left out. */
export function ticked(match: Match): void {
  if (match.nextTickAt === undefined || match.nextTickAt > match.now) return;
  match.nextTickAt = (Math.floor(match.now / TICK_MS + 1e-6) + 1) * TICK_MS;
}
