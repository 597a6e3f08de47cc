import { isRealTime } from "../rules/contract.ts";
import { isAwaited } from "../rules/state.ts";
import type { Runner } from "./driver.ts";
import type { RoomServices } from "../rooms/services.ts";
import type { Socket } from "../rooms/socket.ts";

/**
 * Returns the function to call with each patch, if there is need of one. It tells the application of
 * each person who has become awaited and would not hear of it, and when that turn is over.
 */
export function watchTurns(
  runner: Runner,
  sockets: readonly Socket[],
  { clock, turns }: Pick<RoomServices, "clock" | "turns">,
): (() => void) | undefined {
  if (!turns || isRealTime(runner.game.rules)) return undefined;
  const { record, machine } = runner;
  /** The wait that each seat is awaited in. */
  const waits = (): (number | undefined)[] =>
    machine.state.seats.map((_, seat) =>
      isAwaited(machine.state, seat) ? machine.state.wait!.number : undefined,
    );
  // A match that wakes or is taken over has told of its wait already.
  let before = waits();
  return () => {
    const now = waits();
    const { endsAt } = runner;
    for (const [seat, { player, bot }] of machine.state.seats.entries()) {
      if (bot || now[seat] === before[seat]) continue;
      turns.end(record.id, player);
      if (now[seat] === undefined || hearsAtOnce(sockets, player)) continue;
      const deadline = endsAt && Math.round(clock.date() + endsAt - clock.now());
      turns.begin({ id: record.id, player, deadline });
    }
    before = now;
  };
}

function hearsAtOnce(sockets: readonly Socket[], id: string): boolean {
  return sockets.some(
    ({ player, spectating, http }) => player.id === id && !spectating && http?.polls.size !== 0,
  );
}
