import { ROOM_LIMITS } from "../../rooms/limits.ts";
import { sleep, type Clock } from "../../rooms/match/clock.ts";
import type { Opening } from "../../rooms/match/opening.ts";
import type { RunnerServices } from "../../rooms/match/services.ts";
import type { OpenMatch, Write } from "../../rooms/match/store.ts";
import { Machine } from "../../rules/machine.ts";
import type { Random } from "../../rules/random.ts";
import type { Verdict } from "../../server/store/batches.ts";
import { LEASE_MS, type SharedDatabase } from "./database.ts";
import { GAMES } from "./games.ts";
import { SimulatedRoom, type Sighting } from "./room.ts";
import type { VirtualTime } from "./time.ts";

const RENEWAL_MS = 1000;

/** What all parts of one run share. */
export interface World {
  time: VirtualTime;
  random: Random;
  database: SharedDatabase;
  /** All that any room has shown, by match. */
  sightings: Map<string, Sighting[]>;
  counts: { takeovers: number; fenced: number };
}

/** How a process's way to the database is broken. A lost answer follows a commit that happened. */
export type Breakage = "unreachable" | "answers lost";

/** One server process: a would-be owner of matches, with a lease, that faults can strike. */
export class SimulatedProcess {
  readonly rooms = new Map<string, SimulatedRoom>();
  /** Its timers wait while it is frozen, and never ring once it is dead. */
  readonly clock: Clock;
  dead = false;

  readonly #world: World;
  readonly #owner: string;
  readonly #services: RunnerServices;
  #heldUntil = 0;
  #frozenUntil = 0;
  #broken = { how: "unreachable" as Breakage, until: 0 };

  constructor(world: World, owner: string) {
    const { time, database } = world;
    this.#world = world;
    this.#owner = owner;
    this.clock = {
      now: () => time.now(),
      date: () => time.date(),
      after: (ms, ring) => this.#after(ms, ring),
    };
    const quiet = (): void => {};
    this.#services = {
      clock: this.clock,
      journal: {
        append: (write) => this.#append(write),
        close: async (id, epoch) => database.close(id, epoch),
      },
      limits: ROOM_LIMITS,
      log: { info: quiet, warn: quiet, error: quiet },
      holdsLease: () => this.holdsLease,
      trouble: () => (this.holdsLease ? undefined : "the lease has lapsed"),
      storeIsAway: () => !this.holdsLease,
      think: () => undefined,
    };
    this.#keepLease();
  }

  get holdsLease(): boolean {
    return !this.dead && this.#world.time.now() < this.#heldUntil;
  }

  open(opening: Opening): void {
    const { id } = opening.record;
    const { sightings, counts } = this.#world;
    const room = new SimulatedRoom(this.#services, this.#world.random, opening, {
      saw: (sighting) => void (sightings.get(id)?.push(sighting) ?? sightings.set(id, [sighting])),
      closed: (fenced) => {
        counts.fenced += Number(fenced);
        if (this.rooms.get(id) === room) this.rooms.delete(id);
      },
    });
    this.rooms.set(id, room);
  }

  crash(): void {
    this.dead = true;
    for (const room of this.rooms.values()) room.close();
  }

  freeze(ms: number): void {
    this.#frozenUntil = Math.max(this.#frozenUntil, this.#world.time.now() + ms);
  }

  breakDatabase(how: Breakage, ms: number): void {
    this.#broken = { how, until: this.#world.time.now() + ms };
  }

  get #breakage(): Breakage | undefined {
    return this.#world.time.now() < this.#broken.until ? this.#broken.how : undefined;
  }

  #after(ms: number, ring: () => void): () => void {
    const { time } = this.#world;
    const fire = (): void => {
      if (this.dead) return;
      if (time.now() < this.#frozenUntil) cancel = time.after(this.#frozenUntil - time.now(), fire);
      else ring();
    };
    let cancel = time.after(ms, fire);
    return () => cancel();
  }

  async #append(write: Write): Promise<Verdict> {
    const { time, random, database } = this.#world;
    const breakage = this.#breakage;
    // On the world's clock: a write that has left arrives even if its process is dead by then.
    await sleep(time, 1 + random.int(8));
    const verdict = breakage === "unreachable" ? undefined : database.append(write, this.#owner);
    await sleep(this.clock, 1 + random.int(8));
    if (breakage) throw new Error(`the database: ${breakage}`);
    return verdict!;
  }

  #keepLease(): void {
    const { time, database, counts } = this.#world;
    this.clock.after(RENEWAL_MS, () => this.#keepLease());
    if (this.#breakage === "unreachable") return;
    const lapsed = !this.holdsLease;
    const epochs = database.renew(this.#owner);
    for (const [id, room] of lapsed ? this.rooms : []) {
      if (room.runner.writer.length > 0 && epochs.get(id) !== room.runner.writer.epoch) {
        room.close(true);
      }
    }
    this.#heldUntil = time.now() + LEASE_MS;
    for (const match of database.claim(this.#owner)) {
      counts.takeovers++;
      this.rooms.get(match.record.id)?.close(true);
      this.#recover(match);
    }
  }

  #recover(match: OpenMatch): void {
    const { header } = match.record;
    const game = GAMES.find(({ name }) => name === header.game)!;
    const machine = new Machine(game.rules, header, match.snapshot?.state);
    machine.replay(match.entries);
    this.open({ ...match, game, machine });
  }
}
