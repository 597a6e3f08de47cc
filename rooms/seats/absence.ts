import { seatOf } from "../../rules/state.ts";
import type { Runner } from "../match/runner.ts";
import type { RunnerServices } from "../match/services.ts";
import { isConnected, type Socket } from "./sockets.ts";

/**
 * Sets the timers that abandon a match or put a seat out when people stay away. Call it whenever
 * seats or sockets change. `expected` counts those whom matchmaking has promised a seat.
 */
export function watchAbsence(
  runner: Runner,
  sockets: readonly Socket[],
  expected: number,
  services: Pick<RunnerServices, "limits" | "trouble">,
): void {
  const { timers, record } = runner;
  const { limits } = services;
  const { phase, seats } = runner.machine.state;
  const over = phase === "over";
  const empty = sockets.length === 0;

  // Nobody holds a seat or hosts, so nobody will come back.
  const unused = seats.length === 0 && !record.creatorWatches && expected === 0;
  // An outage may be what keeps players away, so during one the timer is only set again.
  const unlessExcused = (ring: () => unknown) => (): void =>
    void (services.trouble() === undefined ? ring() : runner.refresh());
  const abandon = unlessExcused(() => runner.halt("abandoned"));
  const unattended = !over && empty && !record.standing;
  timers.keep("abandoned", unattended, limits.abandonMs, abandon);
  timers.keep("unused", unattended && unused, limits.emptyMs, abandon);

  const lobbyAwayMs = record.private ? undefined : limits.lobbyAwayMs;
  const awayMs = phase === "lobby" ? lobbyAwayMs : runner.game.awayMs;
  for (const { player, bot, out } of seats) {
    // Alone in a lobby, a player keeps the seat: they may be away to send its link.
    const missed = phase === "playing" || !empty;
    const away = !bot && !out && !over && missed && !isConnected(sockets, player);
    if (phase !== "lobby") timers.cancel(`lobby away ${player}`);
    const name = phase === "lobby" ? `lobby away ${player}` : `away ${player}`;
    const putOut = unlessExcused(() =>
      runner.enqueue(() => {
        const seat = seatOf(runner.machine.state, player);
        if (seat === undefined || isConnected(sockets, player)) return;
        runner.take({ type: "leave", seat, reason: "away" });
      }),
    );
    timers.keep(name, away && awayMs !== undefined, awayMs ?? 0, putOut);
  }
}
