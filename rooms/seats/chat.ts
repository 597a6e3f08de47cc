import type { ChatLine } from "../../schema/protocol.ts";
import type { Socket } from "./sockets.ts";

const HISTORY = 50;

/** What is said at one match. */
export class Chat {
  /** The latest, oldest first. */
  readonly lines: ChatLine[] = [];

  readonly #sockets: readonly Socket[];

  constructor(sockets: readonly Socket[]) {
    this.#sockets = sockets;
  }

  say(line: ChatLine): void {
    if (this.lines.push(line) > HISTORY) this.lines.shift();
    for (const { client } of this.#sockets) client.send("chat", line);
  }
}
