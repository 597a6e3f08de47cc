// The fixed steps of a real-time match.
import { tickMsOf, type Inputs, type TickRules } from "../rules/contract.ts";
import { addBotInputs } from "./bots.ts";
import type { Match } from "./match.ts";
import { take } from "./steps.ts";

const DEFAULT_PATCHES_PER_SECOND = 15;
/** A match that is further behind than this slows down. */
const MAX_OWED_MS = 170;

export function ticksPerPatch({ game }: Pick<Match, "game">): number {
  const { patchesPerSecond = DEFAULT_PATCHES_PER_SECOND } = game;
  return Math.max(1, Math.round(1000 / tickMsOf(game.rules) / patchesPerSecond));
}

/** Starts or stops the ticking. All matches tick at the same moments, and so share their commits. */
export function regulateTicks(match: Match): void {
  const ticks = match.isRealTime && match.machine.state.phase === "playing";
  if (!ticks || match.stoppedAt !== undefined) match.nextTickAt = undefined;
  else match.nextTickAt ??= tickAfter(match);
}

/** How many `inputs` the match is waiting for. */
export function ticksOwed({ nextTickAt = Infinity, game }: Match, now: number): number {
  const tickMs = tickMsOf(game.rules);
  return Math.max(0, Math.floor(Math.min(MAX_OWED_MS, now - nextTickAt + tickMs) / tickMs + 1e-6));
}

/** Takes one tick with what the seats have sent, less what does not fit the rules' shape. */
export function tick(match: Match, sent: Inputs): void {
  if (match.nextTickAt === undefined) return;
  const shape = (match.machine.rules as TickRules).input;
  const inputs: Inputs = {};
  for (const seat in sent) {
    // Nobody has been told of a seat that has just changed hands, so these are its last holder's.
    if (match.reseated.includes(Number(seat))) continue;
    for (const { lag, ...input } of sent[seat]!) {
      const { data } = shape.safeParse(input);
      if (data) inputs[seat] = [...(inputs[seat] ?? []), Object.assign(data, { lag })];
    }
  }
  addBotInputs(match, inputs);
  for (const seat in inputs) if (match.machine.state.seats[seat].out) delete inputs[seat];
  match.lastInputs = inputs;
  take(match, { type: "tick", inputs });
}

/** Sets the next tick after those that have just been taken or, if it had to be, left out. */
export function ticked(match: Match): void {
  if (match.nextTickAt === undefined || match.nextTickAt > match.now) return;
  match.nextTickAt = tickAfter(match);
}

function tickAfter({ now, game }: Match): number {
  const tickMs = tickMsOf(game.rules);
  return (Math.floor(now / tickMs + 1e-6) + 1) * tickMs;
}
