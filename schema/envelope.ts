import { schema, t, type Schema, type SchemaType } from "@colyseus/schema";
import "./numbers.ts";

export type SchemaClass = new () => Schema;

const SeatSchema = schema(
  {
    player: t.string().default(""),
    name: t.string().default(""),
    connected: t.boolean().default(false),
    bot: t.boolean().default(false),
    /** A bot's level, or empty. */
    level: t.string().default(""),
    /** Why the seat is out, or empty. */
    out: t.string().default(""),
    wantsRematch: t.boolean().default(false),
  },
  "Seat",
);

const OutcomeSchema = schema(
  {
    winners: t.array("uint8"),
    /** Empty until the match is over. */
    reason: t.string().default(""),
    scores: t.map("float64"),
    halted: t.boolean().default(false),
    /** Lists of seats, in JSON. */
    teams: t.string().optional(),
    ranks: t.map("float64").optional(),
  },
  "Outcome",
);

/** What every match has, whatever its game. */
const ENVELOPE = {
  phase: t.string().default("lobby"),
  /**
   * Seat numbers with spaces between them, "anyone", or empty. It changes at every move, and as
   * a string it costs three bytes where an array costs five.
   */
  awaited: t.string().default(""),
  /** When the wait or the countdown ends, in milliseconds after `openedAt`; 0 for never. */
  deadline: t.uint32().default(0),
  /** When this room opened, in milliseconds since 1970 on the server's clock. */
  openedAt: t.float64().default(0),
  /** Whether `shared` and `own` hold views. A match may be over without having started. */
  started: t.boolean().default(false),
  seats: t.array(SeatSchema),
  outcome: t.ref(OutcomeSchema),
  minSeats: t.uint8().default(0),
  maxSeats: t.uint8().default(0),
  spectators: t.uint16().default(0),
  /** The player who may start the match and add bots. */
  host: t.string().default(""),
  /** The version of the rules that this match is played by, and their build. */
  version: t.number().default(0),
  build: t.string().default(""),
  /** Whether bots alone are still playing, so that a player may end the match. */
  onlyBots: t.boolean().default(false),
  /** The game's public options, in JSON. */
  options: t.string().default(""),
  table: t.string().default(""),
  private: t.boolean().default(false),
  rated: t.boolean().default(false),
  /** The creator chose the seed, and may know every draw. */
  seeded: t.boolean().default(false),
  commitment: t.string().default(""),
  /** Empty until the match is over. */
  secret: t.string().default(""),
  /** The id of the match that follows this one, once it is agreed. */
  rematch: t.string().default(""),
  /** The store cannot be written just now. Play resumes by itself. */
  stalled: t.boolean().default(false),
  /** A word from the operator. */
  notice: t.string().default(""),
  /** The number of the wait, which a move names to say what it was chosen for. */
  wait: t.number().default(0),
  /** `awaited` is then empty, and each socket is told aside whether it is awaited. */
  secretWait: t.boolean().optional(),
  /** With a clock: each seat's milliseconds, with spaces between; a running bank's as the wait began. */
  banks: t.string().optional(),
  /** With a clock: from the wait's beginning to its `deadline`. */
  waitMs: t.float64().optional(),
  /** Whether spectators are let in. */
  watchable: t.boolean().default(false),
  /** A `HeldFor`, or empty. */
  heldFor: t.string().default(""),
  /** The seats that the start waits for, with spaces between them. */
  heldBy: t.string().default(""),
  /** For this client alone, an index of `UNDOS`. It changes at every move, and a message costs 45 bytes. */
  undo: t.uint8().optional(),
};

/** Whether a seat can take its last move back. */
export const UNDOS = [undefined, "free", "consent"] as const;

export const Envelope = schema(ENVELOPE, "Envelope");

export type Envelope = SchemaType<typeof Envelope>;

/** An envelope as plain data, which is how a server and a local match keep it. */
export type EnvelopeData = ReturnType<Envelope["toJSON"]>;

/** The key in `own` under which admitted spectators find their view. */
export const SPECTATOR_KEY = "spectator";

const NoOwn = schema({}, "NoOwn");

/** The state of one game's rooms: the envelope, `shared`, and `own` by seat number. */
export function matchSchema(shared: SchemaClass, own?: SchemaClass): new () => Envelope {
  // Not `Envelope.extend`: Colyseus would describe every game's schemas to each client that joins.
  return schema({ ...ENVELOPE, shared: t.ref(shared), own: t.map(own ?? NoOwn) }, "Match");
}

export function numbersIn(text: string): number[] {
  return text ? text.split(" ").map(Number) : [];
}

/** What each time bank holds when `msLeft` of the wait is left. Without that, none is running. */
export function banksIn(
  state: Pick<Envelope, "banks" | "awaited" | "waitMs">,
  msLeft: number | undefined,
): number[] | undefined {
  if (!state.banks) return undefined;
  const running =
    state.awaited === "anyone" || msLeft === undefined ? [] : numbersIn(state.awaited);
  const usedMs = Math.max(0, Math.round(state.waitMs! - msLeft!));
  return numbersIn(state.banks).map((ms, seat) =>
    running.includes(seat) ? Math.max(0, ms - usedMs) : ms,
  );
}
