import { getMessageBytes, Protocol } from "@colyseus/core";
import { reads } from "../rules/channels.ts";
import type { Seat } from "../rules/contract.ts";
import type { ChatLine } from "../schema/protocol.ts";
import type { JournalWriter } from "./write.ts";
import type { StoredLine } from "./stored.ts";
import type { Socket } from "../rooms/socket.ts";

/** How many lines a newcomer is sent. */
const HISTORY = 50;
/** Counted apart from the public lines, whose loss would tell how much was said in private. */
const PRIVATE_HISTORY = 500;

/** What is said at one match. */
export class Chat {
  /** The latest, oldest first. */
  readonly lines: StoredLine[];

  readonly #sockets: readonly Socket[];
  readonly #writer: Pick<JournalWriter, "addLine">;

  constructor(
    sockets: readonly Socket[],
    writer: Pick<JournalWriter, "addLine">,
    stored: StoredLine[] = [],
  ) {
    this.#sockets = sockets;
    this.#writer = writer;
    this.lines = stored;
  }

  /** It is passed on at once, also while the store is away, and is stored with the next round. */
  say(said: Omit<StoredLine, "number">): void {
    const { readers = "everyone", ...line } = said;
    const alike = this.lines.filter((old) => !old.readers === !said.readers);
    const dropped =
      alike.length >= (said.readers ? PRIVATE_HISTORY : HISTORY) ? alike[0] : undefined;
    const kept = { ...said, number: (this.lines.at(-1)?.number ?? -1) + 1 };
    if (dropped) this.lines.splice(this.lines.indexOf(dropped), 1);
    this.lines.push(kept);
    this.#writer.addLine(kept, dropped?.number);
    const bytes = getMessageBytes.raw(Protocol.ROOM_DATA, "chat", line);
    for (const { client, seat } of this.#sockets) {
      if (reads(readers, seat)) client.enqueueRaw(bytes);
    }
  }

  /** The latest lines that a seat, or a spectator, may read. */
  historyFor(seat: Seat | undefined): ChatLine[] {
    return this.lines
      .flatMap(({ readers, number: _number, ...line }) =>
        reads(readers ?? "everyone", seat) ? line : [],
      )
      .slice(-HISTORY);
  }
}
