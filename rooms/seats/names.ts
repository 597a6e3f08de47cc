import { seatOf } from "../../rules/state.ts";
import { CLOSE_CODES } from "../../schema/protocol.ts";
import type { Runner } from "../../match/driver.ts";
import type { Player, Socket } from "../socket.ts";

/** Within a round: gives a guest's seat the name that the store has for them. */
export function syncName(runner: Runner, { id, name, generation }: Player): void {
  const { state } = runner.machine;
  const seat = seatOf(state, id);
  if (generation === undefined || seat === undefined || state.seats[seat].name === name) return;
  runner.take({ type: "rename", seat, name });
}

/** Brings a match up to date with a guest who has just been renamed, or has revoked tokens. */
export function followAccount(
  runner: Runner,
  sockets: readonly Socket[],
  account: Required<Player>,
): void {
  for (const socket of sockets.filter(({ player }) => player.id === account.id)) {
    if ((socket.player.generation ?? 0) < account.generation) socket.close(CLOSE_CODES.replaced);
    else Object.assign(socket.player, account);
  }
  if (seatOf(runner.machine.state, account.id) === undefined) return;
  void runner.enqueue(() => syncName(runner, account));
}
