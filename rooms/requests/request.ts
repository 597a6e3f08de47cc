import { REFUSALS } from "../../rules/text/refusals.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Seat } from "../../rules/contract.ts";
import { seatOf } from "../../rules/state.ts";
import type { Work } from "../match/rounds.ts";
import type { Runner } from "../../match/driver.ts";
import type { RoomServices } from "../services.ts";
import type { Chat } from "../../match/chat.ts";
import type { Lobby } from "../../match/lobby.ts";
import type { Rematch } from "../../match/rematch.ts";
import type { Socket } from "../socket.ts";

/** Requests of one socket that may wait for their round. */
export const MAX_WAITING = 256;

/** The parts of a room that requests may act on. */
export interface MatchParts {
  readonly services: Pick<
    RoomServices,
    "clock" | "limits" | "log" | "meter" | "rename" | "scheduler"
  >;
  readonly runner: Runner;
  readonly sockets: readonly Socket[];
  readonly lobby: Lobby;
  readonly rematch: Rematch;
  readonly chat: Chat;
  /** The server's time, on the scale of the state's `openedAt`. */
  serverTime(): number;
}

/** Returns the reply, or throws a `Refusal`. */
export type Handler = (match: MatchParts, socket: Socket, body: unknown) => unknown;

/** Counts a request against its socket until it is answered, and throws its refusal. */
export async function answer(
  socket: Socket,
  ask: () => Promise<string | undefined>,
): Promise<void> {
  if (socket.waiting >= MAX_WAITING) throw new Refusal(REFUSALS.tooManyWaiting);
  socket.waiting++;
  const refusal = await ask();
  socket.waiting--;
  if (refusal !== undefined) throw new Refusal(refusal);
}

export function inRound(runner: Runner, socket: Socket, work: Work): Promise<void> {
  return answer(socket, () => runner.enqueue(work));
}

/** For requests that others see, and that have a lower rate than moves. */
export function spendRemark(socket: Socket): void {
  if (!socket.remarks.take()) throw new Refusal(REFUSALS.tooFast);
}

/** Looked up within the round, since seats are renumbered when someone leaves the lobby. */
export function seatFor({ machine }: Runner, { spectating, player }: Socket): Seat | undefined {
  return spectating ? undefined : seatOf(machine.state, player.id);
}
