import { channelsOf } from "../../rules/channels.ts";
import type { Machine } from "../../rules/machine.ts";
import { waitSeenBy } from "../../rules/wait.ts";
import { ASIDE, type Aside } from "../../schema/protocol.ts";
import type { Socket } from "./sockets.ts";

/** The last aside of each socket, in JSON. */
const told = new WeakMap<Socket, string>();

/**
 * Tells each socket what it alone may know of the wait and the chat, if that has changed. Call it
 * just before a patch. These are messages, since one filtered field in the state would have every
 * game's patches encoded once for each client.
 */
export function tellAsides({ rules, state }: Machine, sockets: readonly Socket[]): void {
  if (!state.wait?.secret && !rules.chat) return;
  for (const socket of sockets) {
    const aside: Aside = {};
    const { secret, number, mine } = waitSeenBy(state, socket.seat ?? "spectator");
    if (secret) aside.wait = { number, awaited: mine };
    const channels = channelsOf(rules, state, socket.seat);
    if (channels) {
      aside.channels = channels.map(({ name, readers }) => ({
        name,
        private: readers !== "everyone",
      }));
    }
    const text = JSON.stringify(aside);
    if (text === (told.get(socket) ?? "{}")) continue;
    told.set(socket, text);
    socket.client.send(ASIDE, aside);
  }
}
