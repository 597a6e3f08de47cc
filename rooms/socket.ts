import type { Client } from "@colyseus/core";
import type { Visitor } from "../match/match.ts";
import type { Quota } from "../match/rate-limit.ts";
import type { Told } from "../match/telling.ts";

/** A visitor with a Colyseus client. */
export interface Socket extends Visitor, Quota, Told {
  readonly client: Client;
  /** By the process's clock. */
  readonly openedAt: number;
  /** Requests that have yet to be answered. */
  waiting: number;
  /** A watcher's messages that wait for the thread. */
  unread?: number;
  /** Whether it has been sent the views' `fixed`. */
  hasFixed?: boolean;
}

export function isSocket(visitor: Visitor): visitor is Socket {
  return visitor.http === undefined;
}
