import type { Client } from "@colyseus/core";
import type { Visitor } from "../match/match.ts";
import type { Quota } from "../match/rate-limit.ts";
import type { LogLine } from "../rules/flow/question.ts";

/** A visitor with a Colyseus client. */
export interface Socket extends Visitor, Quota {
  readonly client: Client;
  /** By the process's clock. */
  readonly openedAt: number;
  /** Requests that have yet to be answered. */
  waiting: number;
  /** A watcher's messages that wait for the thread. */
  unread?: number;
  /** What it has been sent outside the state: `fixed`, its last aside in JSON, and the log's last line. */
  hasFixed?: boolean;
  aside?: string;
  logLine?: LogLine;
}

export function isSocket(visitor: Visitor): visitor is Socket {
  return visitor.http === undefined;
}
