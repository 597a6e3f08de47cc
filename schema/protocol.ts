// What a socket carries beside the state: replies, messages and close codes. The HTTP API is in api.ts.

import type { ShownStep } from "../rules/log.ts";
import type { Action, LogLine, Question } from "../rules/flow/question.ts";
import type { InputShape } from "../rules/real-time/inputs.ts";
import type { Takeback } from "../rules/undo/undo.ts";

/** Raised when a client library and a server of different releases can no longer play together. */
export const PROTOCOL = 2;

export interface ChatLine {
  player: string;
  name: string;
  text: string;
  /** Milliseconds since 1970. */
  at: number;
  /** The channel's name, if not everyone reads it. */
  channel?: string;
}

/** The message that carries an `Aside`. With this prefix, an SDK with no handler stays quiet. */
export const ASIDE = "__aside";

/** What one socket alone is told, just before the patch that it belongs to. Each replaces the last. */
export interface Aside {
  /** Whether this socket is awaited in the secret wait of that number. */
  wait?: { number: number; awaited: boolean };
  /** Where it may write in the chat, while the rules decide that. */
  channels?: { name: string; private: boolean }[];
  /** In a flow: what this socket is being asked. */
  question?: Question;
  /** In a flow's turn: what this socket can do, and a number that stays while that turn does. */
  actions?: readonly Action[];
  turn?: number;
  /** The views along the way to the patch that follows. */
  steps?: ShownStep[];
  /** The log up to the line numbered `after` stands, and `lines` follow it. */
  log?: { after: number; lines: readonly LogLine[] };
  takeback?: Takeback;
  /** For a socket that has asked for `listMoves`. */
  moves?: unknown[];
  canMove?: boolean;
  /** The number of the wait that this belongs to. */
  during?: number;
}

/** The reply to the `hello` request. */
export interface Hello {
  protocol: number;
  player: string;
  /** Whether this socket watches, even if its player has a seat. */
  spectating: boolean;
  /** The server's clock, in milliseconds since 1970. */
  now: number;
  chat: ChatLine[];
  /** Only in real time. */
  input?: InputShape;
}

/** What a page of the site says of itself, so that no match starts unseen. */
export const PAGE_STATES = ["loading", "ready", "hidden", "drawn"] as const;
export type PageState = (typeof PAGE_STATES)[number];

/**
 * What keeps play from going on: players who are away, pages that are loading, or the count before
 * a race starts and before it goes on after a recovery.
 */
export type HeldFor = "players" | "loading" | "countdown" | "recovery";

/** The largest frame that a client may send. A larger one closes its socket. */
export const FRAME_BYTES = 4096;

/** Why the server closed a socket. After any other code, a client joins again. */
export const CLOSE_CODES = {
  /** The seat has a newer socket, or a newer spectator took the only place. */
  replaced: 4101,
  /** By the operator, the host or the player's own wish. */
  removed: 4102,
  /** The match is over and its room has closed. */
  finished: 4103,
  /** The client sent too much. */
  flooding: 4104,
  /** A page of the site stayed hidden while its lobby waited to start. */
  unseated: 4105,
  /** Its player has revoked the token that it came with. */
  signedOut: 4106,
} as const;

export type Dismissal = keyof typeof CLOSE_CODES;

/** The status of a refused join or matchmaking request. Any other failure is worth another try. */
export const REFUSED = { badRequest: 400, badToken: 401, forbidden: 403, noSeat: 409 } as const;
