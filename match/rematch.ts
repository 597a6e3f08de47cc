import { versionOf } from "../rules/contract.ts";
import { SEMANTICS, type Step } from "../rules/journal.ts";
import { REFUSALS } from "../rules/text/refusals.ts";
import { Refusal } from "../rules/text/refusal.ts";
import type { SeatState } from "../rules/state.ts";
import type { Game } from "../rooms/game.ts";
import { newId, newSecret } from "../rooms/ids.ts";
import type { Runner } from "./driver.ts";
import type { MatchRecord } from "./stored.ts";
import type { RoomServices } from "../rooms/services.ts";
import { hostOf } from "./roster.ts";
import { isConnected, type Socket } from "../rooms/socket.ts";

/** Someone who is back within this long has only reloaded the page. */
const REFRESH_MS = 2000;

type Services = Pick<RoomServices, "open" | "log" | "clock">;

/**
 * A seated player votes, and the next match is made once all who are connected agree. Where the
 * number of seats is open the host need not wait. A host without a seat decides alone, at any time.
 */
export class Rematch {
  /** The players who want one. */
  votes: Set<string> | undefined;
  /** The next match, once it is made. */
  id: string | undefined;

  readonly #runner: Runner;
  readonly #sockets: readonly Socket[];
  readonly #services: Services;
  readonly #currentGame: Game;
  #making: Promise<string> | undefined;

  constructor(runner: Runner, sockets: readonly Socket[], services: Services, currentGame: Game) {
    this.#runner = runner;
    this.#sockets = sockets;
    this.#services = services;
    this.#currentGame = currentGame;
  }

  /** For a room that opens after the next match was agreed on. */
  recall(id: string): void {
    this.id = id;
    this.#making = Promise.resolve(id);
  }

  /** Resolves to the next match's id if there is one by now. */
  async ask(socket: Socket): Promise<string | undefined> {
    const runner = this.#runner;
    const { id } = socket.player;
    const { range, state } = runner.machine;
    const isHost = hostOf(runner) === id;
    const presides = isHost && runner.record.creatorWatches && socket.spectating;
    if (state.phase === "lobby") throw new Refusal(REFUSALS.notStarted);
    if (!presides && socket.seat === undefined) throw new Refusal("Only players can ask for that.");
    if (!presides && state.phase !== "over") throw new Refusal(REFUSALS.notOver);
    if (versionOf(this.#currentGame.rules) !== runner.record.header.version) {
      throw new Refusal("The game's rules have changed since this match. Begin a new one.");
    }

    const refusal = await runner.enqueue(() => {
      runner.take({ type: "halt", reason: "stopped" });
      (this.votes ??= new Set()).add(id);
      runner.touch();
    });
    if (refusal !== undefined) throw new Refusal(refusal);
    const { present, willing, agreed } = this.#count();
    if (presides) this.#making ??= this.#open(present, "asked");
    else if (agreed) this.#making ??= this.#openFor(willing);
    else if (isHost && range.min < range.max) this.#making ??= this.#open(willing, "full");
    return this.#making;
  }

  /** Call it whenever sockets change: votes count for those who are still there. */
  followPresence(): void {
    if (!this.votes?.size) return;
    const unsettled = this.#count().agreed || this.#absentVoters().length > 0;
    this.#runner.timers.keep("rematch", unsettled && !this.#making, REFRESH_MS, () =>
      this.#settle(),
    );
  }

  #settle(): void {
    if (this.#making) return;
    for (const player of this.#absentVoters()) this.votes!.delete(player);
    const { willing, agreed } = this.#count();
    // An offer that nobody is left to accept lapses, and does not put its maker at a table alone.
    if (agreed && willing.filter(({ bot }) => !bot).length < 2) this.votes!.clear();
    else if (agreed) {
      this.#making = this.#openFor(willing);
      this.#making.catch(() => {
        this.votes!.clear();
        this.#runner.refresh();
      });
    }
    this.#runner.refresh();
  }

  #absentVoters(): string[] {
    return [...this.votes!].filter(
      (player) => !this.#sockets.some((each) => each.player.id === player),
    );
  }

  #count(): { present: SeatState[]; willing: SeatState[]; agreed: boolean } {
    const present = this.#runner.machine.state.seats.filter(
      ({ player, bot, out }) => out !== "removed" && (bot || isConnected(this.#sockets, player)),
    );
    const willing = present.filter(({ player, bot }) => bot || this.votes?.has(player));
    return { present, willing, agreed: willing.length === present.length };
  }

  /** Too few to start wait in the lobby for others. */
  #openFor(players: SeatState[]): Promise<string> {
    return this.#open(
      players,
      players.length >= this.#runner.machine.range.min ? "arrived" : "full",
    );
  }

  async #open(players: SeatState[], starts: MatchRecord["starts"]): Promise<string> {
    const runner = this.#runner;
    const { record, machine } = runner;
    const { game, version, options } = record.header;
    const { build } = this.#currentGame;
    const { min, max } = machine.range;
    // With a fixed number of seats their order matters, so the first move passes on.
    const order = min === max ? [...players.slice(1), ...players.slice(0, 1)] : players;
    const steps = order
      .slice(0, max)
      .map(({ player, name, bot }): Step => ({ type: "join", player, name, ...(bot && { bot }) }));
    const next: MatchRecord = {
      ...record,
      id: newId(),
      createdAt: this.#services.clock.date(),
      header: { game, version, build, semantics: SEMANTICS, options, secret: newSecret() },
      matchmakingKey: "",
      starts,
      rematchOf: record.id,
    };
    delete next.standing;
    try {
      await this.#services.open({ record: next, steps });
    } catch (error) {
      this.#making = undefined;
      this.#services.log.warn({ match: record.id, err: error }, "could not open the rematch");
      throw new Refusal("The next match could not be made. Try again.");
    }
    await runner.enqueue(() => {
      this.id = next.id;
      runner.touch();
    });
    return next.id;
  }
}
