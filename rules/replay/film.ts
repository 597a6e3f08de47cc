// A replay as one viewer sees it. A browser that has the rules makes this itself, and one that
// lacks them is sent it.
import type { Seat, View } from "../contract.ts";
import type { Level } from "../journal.ts";
import type { Emitted } from "../referee.ts";
import type { FinalOutcome, Phase } from "../state.ts";
import { banksAt } from "../waits/clock.ts";
import { waitSeenBy } from "../waits/wait.ts";
import type { PlayedMove, ReplayPlayer } from "./player.ts";

/** A seat's, or those of a spectator, who sees all that the game shows of a finished match. */
export type Eyes = Seat | "spectator";

/** One position. */
export interface Still {
  phase: Phase;
  seats: { player: string; name: string; bot?: Level; out?: string }[];
  /** Undefined for a spectator, and for a latecomer who has yet to join. */
  seat?: Seat;
  view?: View;
  awaited: readonly Seat[] | "anyone";
  secretWait: boolean;
  banks?: number[];
  outcome?: FinalOutcome;
  turns: number;
}

/** A position as it travels, without `fixed`, and with the events of the step that led to it. */
export interface SentStill extends Still {
  emitted: Emitted[];
  /** Absent at the end. */
  delayMs?: number;
}

/** What holds for the whole replay. */
export interface Outline {
  length: number;
  played: PlayedMove[];
  undos: ReturnType<ReplayPlayer["undos"]>;
  fixed?: unknown;
}

export function outlineOf(player: ReplayPlayer): Outline {
  const { length } = player;
  return {
    length,
    played: player.moves(),
    undos: player.undos(),
    fixed: player.view("public")?.fixed,
  };
}

export function stillOf(player: Pick<ReplayPlayer, "state" | "view">, eyes: Eyes): Still {
  const { state } = player;
  // Before joining, a latecomer saw only what is public.
  const seat = eyes !== "spectator" && eyes in state.seats ? eyes : undefined;
  return {
    phase: state.phase,
    seats: state.seats.map(({ player, name, bot, out }) => ({ player, name, bot, out })),
    seat,
    view: player.view(seat ?? (eyes === "spectator" ? eyes : "public")),
    awaited: waitSeenBy(state, seat ?? "spectator").awaited,
    secretWait: waitSeenBy(state, "public").secret,
    banks: banksAt(state, state.at),
    outcome: state.outcome,
    turns: state.turns,
  };
}
