import { getMessageBytes, Protocol } from "@colyseus/core";
import { reads, type Readers } from "../../rules/channels.ts";
import type { Seat } from "../../rules/contract.ts";
import type { ChatLine } from "../../schema/protocol.ts";
import type { Socket } from "./sockets.ts";

/** How many lines a newcomer is sent. */
const HISTORY = 50;
/** Counted apart from the public lines, whose loss would tell how much was said in private. */
const PRIVATE_HISTORY = 500;

/** A line as the server keeps it. Nobody is told of `readers`. */
export interface KeptLine extends ChatLine {
  /** Absent if everyone reads it. */
  readers?: Exclude<Readers, "everyone">;
}

/** What is said at one match. */
export class Chat {
  /** The latest, oldest first. */
  readonly lines: KeptLine[] = [];

  readonly #sockets: readonly Socket[];

  constructor(sockets: readonly Socket[]) {
    this.#sockets = sockets;
  }

  say(kept: KeptLine): void {
    const { readers = "everyone", ...line } = kept;
    const alike = this.lines.filter((old) => !old.readers === !kept.readers);
    if (alike.length >= (kept.readers ? PRIVATE_HISTORY : HISTORY)) {
      this.lines.splice(this.lines.indexOf(alike[0]), 1);
    }
    this.lines.push(kept);
    const bytes = getMessageBytes.raw(Protocol.ROOM_DATA, "chat", line);
    for (const { client, seat } of this.#sockets)
      if (reads(readers, seat)) client.enqueueRaw(bytes);
  }

  /** The latest lines that a seat, or a spectator, may read. */
  historyFor(seat: Seat | undefined): ChatLine[] {
    return this.lines
      .flatMap(({ readers, ...line }) => (reads(readers ?? "everyone", seat) ? line : []))
      .slice(-HISTORY);
  }
}
