// What joins a `LiveMatch` to its match: a socket, or a match that runs in the same program.
import type { Seat, View } from "../../rules/contract.ts";
import type { Refused } from "../../rules/text/refusals.ts";
import type { MatchSummary } from "../../schema/api.ts";
import type { EnvelopeData } from "../../schema/envelope.ts";
import type { Aside, ChatLine, Dismissal, Hello, PageState } from "../../schema/protocol.ts";
import type { Feed } from "../frames/live-frames.ts";
import type { JoinError } from "./join-error.ts";

export type LinkState = "online" | "reconnecting" | Dismissal | "outdated" | "closed";

export function isFinal(state: LinkState): boolean {
  return state !== "online" && state !== "reconnecting";
}

export const NOT_CONNECTED: Refused = {
  code: "refused",
  message: "You are no longer connected to this match.",
};
export const NOT_PLAIN: Refused = {
  code: "refused",
  message: "That cannot be sent: it is not plain data.",
};

export interface Link {
  readonly state: LinkState;
  /** Why the link could not come back, if the server said. */
  readonly refusal?: JoinError;
  /** Sent with every join, if this is a page of the site. */
  page?: PageState;
  /** The time that deadlines are given in, in milliseconds since 1970. */
  serverNow(): number;
  /** Resolves to undefined or to the refusal. An unanswered request is sent again if `repeatable`. */
  request(type: string, body: unknown, repeatable: boolean): Promise<Refused | undefined>;
  /** The reply to a request that is asked once, or undefined if there is none. */
  query<Reply>(type: string): Promise<Reply | undefined>;
  /** The round trip in milliseconds; undefined if there is no answer. */
  ping(): Promise<number | undefined>;
  close(): void;
}

/** A match as one connection has it. Its parts change in place. */
export interface Greeting {
  id: string;
  hello: Hello;
  state: EnvelopeData;
  /** Plain data for the client in this seat, or undefined before the start. */
  views(seat: Seat | undefined): Pick<View, "shared" | "own"> | undefined;
  /** Only in real time. */
  feed?: Feed;
}

export interface LinkListener {
  /** A new connection, before anything has come through it. */
  opened(): void;
  /** Its state is complete. */
  greeted(greeting: Greeting): void;
  /** Whether the server must list the legal moves. It is asked after `greeted`. */
  needsMoves(): boolean;
  /** Whether this client knows that its player is out. A reconnection must not give them a new life. */
  isOut(): boolean;
  aside(aside: Aside): void;
  fixed(fixed: unknown): void;
  event(event: unknown): void;
  chat(line: ChatLine): void;
  patched(): void;
  /** The match ended, and its room closed, while the link was down. `changed` follows. */
  missedEnd(summary: MatchSummary): void;
  /** The link's own state has changed. */
  changed(): void;
}
