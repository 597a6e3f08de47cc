// What travels beside the state: replies, messages, close codes and the bodies of the HTTP API.

export interface ChatLine {
  player: string;
  name: string;
  text: string;
  /** Milliseconds since 1970. */
  at: number;
}

/** The reply to the `hello` request. */
export interface Hello {
  player: string;
  /** Whether this socket watches, even if its player has a seat. */
  spectating: boolean;
  /** The server's clock, in milliseconds since 1970. */
  now: number;
  chat: ChatLine[];
}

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
} as const;

/** The status of a refused join or matchmaking request. Any other failure is worth another try. */
export const REFUSED = { badRequest: 400, badToken: 401, forbidden: 403, noSeat: 409 } as const;

/** `POST /api/guests {name?}` and `PATCH /api/me {name}`. */
export interface Guest {
  id: string;
  name: string;
  token: string;
}

/** An item of `GET /api/games`. */
export interface GameInfo {
  name: string;
  title: string;
  description: string;
  help: string[];
  realTime: boolean;
  /** With the default options. */
  seats: { min: number; max: number };
  /** JSON Schema, with each option's title and default. */
  options: Record<string, unknown>;
  /** The names that the option `map` may take. */
  maps: string[];
  /** How many bots a player meets at `/play/:game`; absent if the game has no bot. */
  bots?: number;
  tableScreen: boolean;
  leaderboard: "rating" | "score";
  /** What a score counts, in the plural. */
  scoreUnit?: string;
  /** For a game that is not built in: the module that exports it, relative to the site's root. */
  module?: string;
  /** An SVG document. */
  picture?: string;
}

export interface SeatSummary {
  player: string;
  name: string;
  bot: boolean;
}

/** An item of `GET /api/matches?game=`: a public match that is open or being played. */
export interface ListedMatch {
  id: string;
  game: string;
  phase: "lobby" | "playing";
  table: string;
  options: Record<string, unknown>;
  seats: SeatSummary[];
  maxSeats: number;
  joinable: boolean;
  watchable: boolean;
  rated: boolean;
  createdAt: number;
}

/** `GET /api/matches/:id`, and an item of a player's history. */
export interface MatchSummary {
  id: string;
  game: string;
  version: number;
  phase: "lobby" | "playing" | "over";
  /** Whether a room holds the match or is about to. A finished one closes when all have left. */
  open: boolean;
  private: boolean;
  rated: boolean;
  createdAt: number;
  endedAt?: number;
  seats: (SeatSummary & { ratingChange?: number })[];
  outcome?: { winners: number[]; reason: string; scores?: Record<number, number>; halted?: true };
}

/** An item of `GET /api/leaderboards/:game`, and one game's line in a profile. */
export interface Standing {
  game: string;
  player: string;
  name: string;
  /** A cautious estimate of skill. A new player has 1000. */
  rating: number;
  /** The highest score in one rated match. */
  best: number;
  matches: number;
  wins: number;
}

/** `GET /api/players/:id`. */
export interface Profile {
  id: string;
  name: string;
  standings: Standing[];
  /** Finished matches, newest first. Private ones are there only for the player's own token. */
  history: MatchSummary[];
}

/** `GET /api/me`. */
export interface Me {
  id: string;
  name: string;
  unfinished: MatchSummary[];
}

/** `GET /api/site`. */
export interface SiteInfo {
  /** The site's root as other devices on the network reach it; absent if it listens on loopback. */
  networkUrl?: string;
  /** The operator's word to everyone, or empty. */
  notice: string;
  /** The store cannot be written just now. */
  stalled: boolean;
  development: boolean;
  /** The application around the site says who is playing, and there are no guests. */
  ownLogin: boolean;
}
