import type { Client } from "@colyseus/core";
import type { Seat } from "../rules/contract.ts";
import type { PageState } from "../schema/protocol.ts";
import type { Quota } from "../match/rate-limit.ts";

export interface Player {
  id: string;
  name: string;
  /** For a guest whose name is in the store: tokens of an earlier generation are revoked. */
  generation?: number;
}

/** What a room knows of one connection. */
export interface Socket extends Quota {
  readonly client: Pick<Client, "sessionId" | "state" | "view" | "enqueueRaw"> & {
    send(type: string, body: unknown): void;
  };
  /** Present for a seat over HTTP: its requests under way, and what wakes each long poll. */
  readonly http?: { requests: number; polls: Set<(forGood: boolean) => void> };
  readonly player: Player;
  readonly spectating: boolean;
  /** By the room's clock. */
  readonly openedAt: number;
  /** Requests that have yet to be answered. */
  waiting: number;
  /** A watcher's messages that wait for the thread. */
  unread?: number;
  /** It has asked for a code beside each refusal. */
  wantsCodes?: boolean;
  /** Absent for any client but the site. */
  page?: PageState;
  /** As of the last patch. */
  seat?: Seat;
  /** Its seat is out, and it is sent the spectators' view too. */
  watchesOn?: boolean;
  /** It leaves the room's list at once, and is sent nothing more. */
  close(code: number): void;
}

export function isConnected(sockets: readonly Socket[], player: string): boolean {
  return sockets.some((socket) => !socket.spectating && socket.player.id === player);
}

export function closeSockets(
  sockets: readonly Socket[],
  chosen: (socket: Socket) => boolean,
  code: number,
): void {
  for (const socket of sockets.filter(chosen)) socket.close(code);
}
