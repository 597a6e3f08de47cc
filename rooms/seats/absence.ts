import { seatOf } from "../../rules/state.ts";
import { CLOSE_CODES } from "../../schema/protocol.ts";
import type { Runner } from "../../match/driver.ts";
import type { RunnerServices } from "../../match/services.ts";
import type { Lobby } from "../../match/lobby.ts";
import { closeSockets, isConnected, type Socket } from "../socket.ts";

/**
 * Sets the timers that close an unused match or put a seat out when people stay away. Call it
 * whenever seats or sockets change. `servedMs` is how much of their time passed in a sleep.
 */
export function watchAbsence(
  runner: Runner,
  sockets: readonly Socket[],
  lobby: Pick<Lobby, "reserved" | "start">,
  services: Pick<RunnerServices, "limits" | "trouble">,
  servedMs: number,
): void {
  const { timers, record } = runner;
  const { limits } = services;
  const { phase, seats } = runner.machine.state;
  const over = phase === "over";
  const empty = sockets.length === 0;

  // Nobody holds a seat or hosts, so nobody will come back.
  const unused = seats.length === 0 && !record.creatorWatches && lobby.reserved === 0;
  // An outage may be what keeps players away, so during one the timer is only set again.
  const unlessExcused = (ring: () => unknown) => (): void =>
    void (services.trouble() === undefined ? ring() : runner.refresh());
  const abandon = unlessExcused(() => runner.halt("abandoned"));
  const unattended = !over && empty && !record.standing;
  timers.keep("unused", unattended && unused, limits.emptyMs - servedMs, abandon);

  // Only at a table that others can find by themselves does an empty chair keep anybody out.
  const findable = !record.private || record.matchmakingKey !== "";
  const lobbyAwayMs = findable ? limits.lobbyAwayMs : undefined;
  function isAway(player: string): boolean {
    const { state } = runner.machine;
    if (state.phase !== "lobby") return !isConnected(sockets, player);
    const { hold } = lobby.start;
    if (hold?.reason === "players" && hold.seats.includes(seatOf(state, player)!)) return true;
    return !isConnected(sockets, player) && lobby.start.pace.clock !== "long";
  }
  const awayMs = phase === "lobby" ? lobbyAwayMs : runner.game.awayMs;
  for (const { player, bot, out } of seats) {
    // Alone in a lobby, a player keeps the seat: they may be away to send its link.
    const missed = phase === "playing" || !empty;
    const away = !bot && !out && !over && missed && isAway(player);
    if (phase !== "lobby") timers.cancel(`lobby away ${player}`);
    const name = phase === "lobby" ? `lobby away ${player}` : `away ${player}`;
    const putOut = unlessExcused(() =>
      runner.enqueue(() => {
        const seat = seatOf(runner.machine.state, player);
        if (seat === undefined || !isAway(player)) return;
        // A hidden page is connected, and is told when it is looked at again.
        const isTheirs = (socket: Socket): boolean =>
          !socket.spectating && socket.player.id === player;
        closeSockets(sockets, isTheirs, CLOSE_CODES.unseated);
        runner.take({ type: "leave", seat, reason: "away" });
      }),
    );
    timers.keep(name, away && awayMs !== undefined, (awayMs ?? 0) - servedMs, putOut);
  }
}

/** How long until one of those timers rings in a match that nobody is connected to. */
export function nextAbsenceMs({ timers, machine }: Runner): number | undefined {
  return timers.soonestMs(["unused", ...machine.state.seats.map(({ player }) => `away ${player}`)]);
}
