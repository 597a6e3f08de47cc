import { Idleness, type Presence } from "../../rooms/match/idleness.ts";
import type { Opening } from "../../rooms/match/opening.ts";
import { Runner } from "../../match/driver.ts";
import type { RunnerServices } from "../../match/services.ts";
import { isRealTime, TICK_MS, type Inputs } from "../../rules/contract.ts";
import type { Machine } from "../../rules/machine.ts";
import type { Random } from "../../rules/random.ts";
import type { FinalOutcome } from "../../rules/state.ts";
import { waitSeenBy, type SeenWait } from "../../rules/waits/wait.ts";
import { GAMES } from "./games.ts";

/** Long enough for a player who is connected to see the result. */
const LINGER_MS = 1000;

/** What a room showed when its journal had so many entries. */
export interface Sighting {
  entries: number;
  picture: string;
}

export function pictureOf(machine: Machine): string {
  const { awaited, number } = waitSeenBy(machine.state, "public");
  return JSON.stringify([machine.view("public"), awaited, number, machine.state.outcome]);
}

interface Watcher {
  saw(sighting: Sighting): void;
  closed(fenced: boolean): void;
}

/** Stands where a Colyseus room would: it keeps what its runner last showed, for players to read. */
export class SimulatedRoom {
  readonly runner: Runner;
  shown: { wait: SeenWait; outcome?: FinalOutcome } | undefined;
  /** Each player's newest connection. What comes through an older one is dropped. */
  readonly connections = new Map<string, object>();

  readonly #watcher: Watcher;
  readonly #idleness: Idleness;

  constructor(services: RunnerServices, random: Random, opening: Opening, watcher: Watcher) {
    const game = GAMES.find(({ name }) => name === opening.record.header.game)!;
    this.#watcher = watcher;
    const runner = (this.runner = new Runner(services, game, opening, {
      beforeCommit() {},
      stalled() {},
      fenced: () => this.close(true),
      isConnected: (player) => this.connections.has(player),
      show: () => {
        const { machine, writer, timers, record } = runner;
        const { outcome } = machine.state;
        this.shown = { wait: waitSeenBy(machine.state, "public"), outcome };
        // A crash may take back a second of real time, but never its result.
        if (outcome || !isRealTime(game.rules)) {
          watcher.saw({ entries: writer.length, picture: pictureOf(machine) });
        }
        this.#idleness.update();
        timers.keep("retire", outcome !== undefined, LINGER_MS, () => {
          void services.journal.close(record.id, writer.epoch);
          this.close();
        });
      },
    }));
    const presence: Presence = {
      isAttended: () => this.connections.size > 0,
      isExpecting: () => false,
      keepsInvitation: () => false,
      putOutAt: () => undefined,
      fallAsleep: (sleep) => void runner.sleep(sleep).then(() => this.close()),
    };
    const aloneSince = "epoch" in opening ? opening.aloneSince : undefined;
    this.#idleness = new Idleness(runner, services, presence, aloneSince);
    void runner.open("steps" in opening ? opening.steps : []).then(() => {
      if (isRealTime(game.rules)) this.#tick(random);
    });
  }

  /** Without a connection, the player leaves. */
  connect(player: string, connection?: object): void {
    if (connection) this.connections.set(player, connection);
    else this.connections.delete(player);
    this.#idleness.update();
  }

  close(fenced = false): void {
    this.connections.clear();
    this.runner.close();
    this.#watcher.closed(fenced);
  }

  #tick(random: Random): void {
    const { runner } = this;
    if (runner.stopped || runner.machine.state.phase !== "playing") return;
    const pull = (): Inputs<{ pull: boolean }>[0] => [{ pull: random.int(2) === 0, lag: 0 }];
    runner.tick(() => ({ 0: pull(), 1: pull() }));
    runner.timers.set("tick", TICK_MS, () => this.#tick(random));
  }
}
