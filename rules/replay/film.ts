// A replay as one viewer sees it. A browser that has the rules makes this itself, and one that
// lacks them is sent it.
import type { Seat, View } from "../contract.ts";
import { isRecord, sameData } from "../data.ts";
import type { Level } from "../journal.ts";
import { stepsFor, type ShownStep } from "../log.ts";
import type { Emitted } from "../referee.ts";
import { seatsIn, type FinalOutcome, type Phase } from "../state.ts";
import { banksAt } from "../waits/clock.ts";
import type { PlayedMove, ReplayPlayer } from "./player.ts";

/** Of a longer match, no page lists the moves. */
export const MAX_LISTED = 1000;

/** A seat's, or those of a spectator, who sees all that the game shows of a finished match. */
export type Eyes = Seat | "spectator";

/** One position. */
export interface Still {
  phase: Phase;
  seats: { player: string; name: string; bot?: Level; out?: string }[];
  /** The seats that are in the match and have something left to do in it. */
  playable: Seat[];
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
  steps?: ShownStep[];
  /** Absent at the end. */
  delayMs?: number;
}

/** What holds for the whole replay. */
export interface Outline {
  length: number;
  /** A flow's moves also come `labelled`: with titles and labels in place of names and choices. */
  played: (PlayedMove & { labelled?: object })[];
  undos: ReturnType<ReplayPlayer["undos"]>;
  fixed?: unknown;
  /** Only in real time. */
  tickMs?: number;
}

export function outlineOf(player: ReplayPlayer): Outline {
  const { length, position, tickMs } = player;
  let played: Outline["played"] = player.moves();
  if (player.state.flow && played.length <= MAX_LISTED) {
    played = played.map((each) => ({ ...each, labelled: labelled(player, each) }));
    player.seek(position);
  }
  return {
    length,
    tickMs,
    played,
    undos: player.undos(),
    fixed: player.view("public")?.fixed,
  };
}

function labelled(player: ReplayPlayer, { position, seat, move }: PlayedMove): object | undefined {
  if (!isRecord(move)) return undefined;
  player.seek(position - 1);
  const { question, actions } = player.view(seat) ?? {};
  const { title, choices, labels, count } =
    question ?? actions?.find(({ name }) => name === move.action) ?? {};
  const labelOf = (answer: unknown): unknown =>
    labels?.[choices!.findIndex((choice) => sameData(choice, answer))] ?? answer;
  const words = { ...move };
  if (move.action !== undefined && title) words.action = title;
  if (move.answer === undefined) return words;
  words.answer = count === undefined ? labelOf(move.answer) : (move.answer as []).map(labelOf);
  return words;
}

/** What the rules showed in the step that the player has just taken. */
export function shownTo({ shown, state }: ReplayPlayer, eyes: Eyes): ShownStep[] {
  const viewer = eyes === "spectator" || eyes in state.seats ? eyes : "public";
  return stepsFor(shown, viewer, { shared: undefined, own: undefined });
}

export function stillOf(
  player: Pick<ReplayPlayer, "state" | "sight" | "rules">,
  eyes: Eyes,
): Still {
  const { state, rules } = player;
  const asksRules = rules.done !== undefined && state.world !== undefined;
  const shared = asksRules ? rules.shared(state.world) : undefined;
  // Before joining, a latecomer saw only what is public.
  const seat = eyes !== "spectator" && eyes in state.seats ? eyes : undefined;
  const { view, wait } = player.sight(seat ?? (eyes === "spectator" ? eyes : "public"));
  return {
    phase: state.phase,
    seats: state.seats.map(({ player, name, bot, out }) => ({ player, name, bot, out })),
    playable: seatsIn(state).filter((each) => !(asksRules && rules.done!(shared, each))),
    seat,
    view,
    awaited: wait.awaited,
    secretWait: wait.secret,
    banks: banksAt(state, state.at),
    outcome: state.outcome,
    turns: state.turns,
  };
}
