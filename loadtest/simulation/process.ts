import { ROOM_LIMITS } from "../../match/limits.ts";
import type { Driver } from "../../match/driver.ts";
import type { Opening } from "../../match/match.ts";
import { rebuild } from "../../match/rebuild.ts";
import { sleep, type DriverServices, type Time } from "../../match/services.ts";
import type { OpenMatch } from "../../match/stored.ts";
import type { Random } from "../../rules/random.ts";
import { loadClaimed, type Claim } from "../../store/claims.ts";
import { sleepersIn } from "../../store/sleepers.ts";
import { query, type Work } from "../../store/sql.ts";
import type { Sleepers } from "../../store/store.ts";
import { LEASE_MS, type SharedDatabase } from "./database.ts";
import { GAMES } from "./games.ts";
import { openTable, type Sighting } from "./table.ts";
import type { VirtualTime } from "./time.ts";

const RENEWAL_MS = 1000;
const WAKE_MS = 500;
/** So short that players often come back just as their match falls asleep. */
const SLEEP_MS = 100;

/** What all parts of one run share. */
export interface World {
  time: VirtualTime;
  random: Random;
  database: SharedDatabase;
  /** All that any room has shown, by match. */
  sightings: Map<string, Sighting[]>;
  counts: Counts;
}

export interface Counts {
  takeovers: number;
  fenced: number;
  wakes: number;
  /** Joins that found their match falling asleep. */
  racedSleep: number;
  /** Wakes that found a match asleep, and then lost it to another. */
  racedWake: number;
}

/** How a process's way to the database is broken. A lost answer follows a commit that happened. */
export type Breakage = "unreachable" | "answers lost";

/** One server process: a would-be owner of matches, with a lease, that faults can strike. */
export class SimulatedProcess {
  readonly rooms = new Map<string, Driver>();
  /** Its timers wait while it is frozen, and never ring once it is dead. */
  readonly clock: Time;
  dead = false;

  readonly #world: World;
  readonly #owner: string;
  readonly #services: DriverServices;
  readonly #sleepers: Sleepers;
  /** The marks of claims that ended in an error. */
  readonly #brokenClaims: string[] = [];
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
        append: (write) => this.#ask(() => database.append(write, owner)),
        close: async (id, epoch) => database.close(id, epoch),
      },
      limits: { ...ROOM_LIMITS, sleepMs: SLEEP_MS, emptyMs: 1000 },
      log: { info: quiet, warn: quiet, error: quiet },
      holdsLease: () => this.holdsLease,
      outage: () => (this.holdsLease ? undefined : "store"),
      guard: async ({ run }) => run(() => true),
      rematch: () => Promise.reject(new Error("no rematch")),
      think: () => undefined,
    };
    const run = <Value>(work: Work<Value>): Promise<Value> => this.#ask(() => database.run(work));
    this.#sleepers = sleepersIn({
      database: { run, transact: run },
      clock: { now: () => time.now(), beat: async () => {} },
      locking: "",
      take: (marking) => this.#take(marking),
    });
    this.#keepLease();
    this.#wakeDue();
  }

  get holdsLease(): boolean {
    return !this.dead && this.#world.time.now() < this.#heldUntil;
  }

  open(opening: Opening): void {
    const { id } = opening.record;
    const { sightings, counts } = this.#world;
    const room = openTable(this.#services, this.#world.random, opening, {
      saw: (sighting) => void (sightings.get(id)?.push(sighting) ?? sightings.set(id, [sighting])),
      closed: (fenced) => {
        counts.fenced += Number(fenced);
        if (this.rooms.get(id) === room) this.rooms.delete(id);
      },
    });
    this.rooms.set(id, room);
  }

  /** What a join does that finds no room. It may come to nothing, and the player then tries again. */
  async wake(id: string): Promise<void> {
    const found = await this.#sleepers.wake(id).catch(() => "held");
    if (typeof found !== "string") this.#recover(found);
  }

  crash(): void {
    this.dead = true;
    for (const room of this.rooms.values()) room.stop();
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

  async #ask<Value>(act: () => Value): Promise<Value> {
    const { time, random } = this.#world;
    const breakage = this.#breakage;
    // On the world's clock: a write that has left arrives even if its process is dead by then.
    await sleep(time, 1 + random.int(8));
    const answer = breakage === "unreachable" ? undefined : act();
    await sleep(this.clock, 1 + random.int(8));
    if (breakage) throw new Error(`the database: ${breakage}`);
    return answer!;
  }

  async #take(marking: (claim: Claim) => Work<unknown[]>): Promise<OpenMatch[]> {
    const { database, counts } = this.#world;
    if (!this.holdsLease) return [];
    const claim = database.newClaim(this.#owner);
    try {
      const { length } = await this.#ask(() => database.run(marking(claim)));
      counts.wakes += length;
      counts.racedWake += Number(length === 0);
      return (await this.#ask(() => database.run(loadClaimed(claim)))).matches;
    } catch (error) {
      this.#brokenClaims.push(claim.mark);
      throw error;
    }
  }

  #wakeDue(): void {
    this.clock.after(WAKE_MS, async () => {
      for (const match of await this.#sleepers.wakeDue(10).catch(() => [])) this.#recover(match);
      this.#wakeDue();
    });
  }

  #keepLease(): void {
    const { time, database, counts } = this.#world;
    this.clock.after(RENEWAL_MS, () => this.#keepLease());
    if (this.#breakage === "unreachable") return;
    const lapsed = !this.holdsLease;
    const epochs = database.renew(this.#owner);
    for (const [id, room] of lapsed ? this.rooms : []) {
      if (room.match.created && epochs.get(id) !== room.match.epoch) this.#surrender(room);
    }
    this.#heldUntil = time.now() + LEASE_MS;
    for (const room of this.rooms.values()) room.checkHealth();
    for (const mark of this.#brokenClaims.splice(0)) {
      const text = `UPDATE open_matches SET owner = '' WHERE owner = $1 AND claim = $2`;
      database.run(query(text, this.#owner, mark));
    }
    for (const match of database.claim(this.#owner)) {
      counts.takeovers++;
      this.#recover(match);
    }
  }

  #surrender(room: Driver): void {
    this.#world.counts.fenced += Number(!room.match.closing);
    room.close();
    this.rooms.delete(room.match.record.id);
  }

  #recover(match: OpenMatch): void {
    const { id, header } = match.record;
    const former = this.rooms.get(id);
    if (former && former.match.epoch > match.epoch) return;
    if (former) this.#surrender(former);
    const game = GAMES.find(({ name }) => name === header.game);
    const rebuilding = rebuild(game, match);
    let next = rebuilding.next();
    while (!next.done) next = rebuilding.next();
    this.open(next.value);
  }
}
