import { channelsOf } from "../../rules/channels.ts";
import { isFlow } from "../../rules/flow/contract.ts";
import type { LogLine } from "../../rules/flow/question.ts";
import type { Machine } from "../../rules/machine.ts";
import { takebackOf } from "../../rules/undo/undo.ts";
import { waitSeenBy } from "../../rules/waits/wait.ts";
import { ASIDE, type Aside } from "../../schema/protocol.ts";
import type { Socket } from "../socket.ts";

/** The last aside of each socket in JSON, and the last line of the log that it has. */
const told = new WeakMap<Socket, { text: string; line?: LogLine }>();

/**
 * Tells each socket what it alone may know of the wait, the chat and undo, if that has changed. Call it
 * just before a patch. These are messages, since one filtered field in the state would have every
 * game's patches encoded once for each client.
 */
export function tellAsides({ rules, state }: Machine, sockets: readonly Socket[]): void {
  if (!state.wait?.secret && !rules.chat && !state.flow && !state.undo) return;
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
    const { question, log = [] } = isFlow(rules) ? rules.flowView(state.world, socket.seat) : {};
    if (question) aside.question = question;
    const takeback = socket.seat === undefined ? {} : takebackOf(state, socket.seat);
    if (Object.keys(takeback).length > 0) aside.takeback = takeback;

    const text = JSON.stringify(aside);
    const last = told.get(socket) ?? { text: "{}" };
    if (log.at(-1) !== last.line) aside.log = logAfter(log, last.line);
    else if (text === last.text) continue;
    told.set(socket, { text, line: log.at(-1) });
    socket.client.send(ASIDE, { ...aside, during: number });
  }
}

/** All of it if the socket's last line is gone, as after an undo. */
function logAfter(log: readonly LogLine[], known: LogLine | undefined): Aside["log"] {
  const index = known ? log.indexOf(known) : -1;
  return { after: log[index]?.number ?? 0, lines: log.slice(index + 1) };
}
