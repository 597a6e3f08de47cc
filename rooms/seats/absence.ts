import { seatOf } from "../../rules/state.ts";
import type { MatchRoom } from "../match-room.ts";
import { isConnected } from "./roster.ts";

/** Sets the alarms that depend on who is connected. Call it whenever seats or sockets change. */
export function watchAttendance(room: MatchRoom): void {
  const { alarms, record, sockets } = room;
  const { limits } = room.host;
  const { phase, seats } = room.machine.state;
  const over = phase === "over";
  const empty = sockets.length === 0;

  alarms.keep("emptied", over && empty, limits.emptyMs, () => room.retire());
  alarms.keep("lingered", over, limits.lingerMs, () => room.retire());

  // Nobody holds a seat or hosts, so nobody will come back.
  const unused = seats.length === 0 && !record.creatorWatches && room.lobby.reserved === 0;
  // An outage may be what keeps players away, so during one the alarm is only set again.
  const unlessExcused = (ring: () => unknown) => (): void =>
    void (room.host.trouble() === undefined ? ring() : room.refresh());
  const abandon = unlessExcused(() => room.halt("abandoned"));
  const unattended = !over && empty && !record.standing;
  alarms.keep("abandoned", unattended, limits.abandonMs, abandon);
  alarms.keep("unused", unattended && unused, limits.emptyMs, abandon);

  const lobbyAwayMs = record.private ? undefined : limits.lobbyAwayMs;
  const awayMs = phase === "lobby" ? lobbyAwayMs : room.game.awayMs;
  for (const { player, bot, out } of seats) {
    // Alone in a lobby, a player keeps the seat: they may be away to send its link.
    const missed = phase === "playing" || !empty;
    const away = !bot && !out && !over && missed && !isConnected(room, player);
    if (phase !== "lobby") alarms.cancel(`lobby away ${player}`);
    const name = phase === "lobby" ? `lobby away ${player}` : `away ${player}`;
    const putOut = unlessExcused(() =>
      room.enqueue(() => {
        const seat = seatOf(room.machine.state, player);
        if (seat === undefined || isConnected(room, player)) return;
        room.take({ type: "leave", seat, reason: "away" });
      }),
    );
    alarms.keep(name, away && awayMs !== undefined, awayMs ?? 0, putOut);
  }
}
