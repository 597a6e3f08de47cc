import { ROOM_LIMITS } from "../../match/limits.ts";
import type { Opening, Showing } from "../../match/match.ts";
import { sleep, type Time } from "../../match/services.ts";
import type { OpenMatch } from "../../match/stored.ts";
import { rematchOf } from "../../rooms/opening.ts";
import type { NewMatch } from "../../match/record.ts";
import type { RoomServices } from "../../rooms/services.ts";
import type { Inputs } from "../../rules/contract.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import { keepTime } from "../../server/jobs/timekeeping.ts";
import { loadClaimed, type Claim } from "../../store/claims.ts";
import { BEAT_MS, storeClock, type StoreClock } from "../../store/clock.ts";
import { sleepersIn } from "../../store/sleepers.ts";
import { query, type Work } from "../../store/sql.ts";
import type { Sleepers } from "../../store/store.ts";
import { gameIn, laterThan } from "./builds.ts";
import { pictureOf } from "./checks.ts";
import { LEASE_MS } from "./database.ts";
import { VirtualRoom } from "./room.ts";
import { rebuilt, seededOpening, virtualServices } from "./services.ts";
import { witnessed, type World } from "./world.ts";

const RENEWAL_MS = 1000;
const WAKE_MS = 500;

/** So short that players often meet them, and come back just as their match falls asleep. */
const LIMITS = {
  ...ROOM_LIMITS,
  sleepMs: 100,
  emptyMs: 8000,
  lobbyAwayMs: 3000,
  loadingMs: 2000,
  httpAwayMs: 2000,
  abandonMs: 60_000,
  invitationMs: 60_000,
  keepMs: 60_000,
  // Rates go by the real clock, which would make a run depend on the machine.
  messagesPerSecond: Infinity,
  remarksPerSecond: Infinity,
};

/** How a process's way to the database is broken. A lost answer follows a commit that happened. */
type Breakage = "unreachable" | "answers lost";

/** One server process: a would-be owner of matches, with a lease, that faults can strike. */
export class SimulatedProcess {
  readonly rooms = new Map<string, VirtualRoom>();
  /** The matches that it has let go of, and whose sleep is not yet committed. */
  readonly falling = new Set<string>();
  /** Its timers wait while it is frozen, and never ring once it is dead. */
  readonly clock: Time;
  /** The build that it serves. */
  readonly build: number;
  dead = false;

  readonly #world: World;
  readonly #owner: string;
  readonly #services: RoomServices;
  readonly #storeClock: StoreClock;
  readonly #sleepers: Sleepers;
  readonly #keepTime: () => Promise<void>;
  /** The marks of claims that ended in an error. */
  readonly #brokenClaims: string[] = [];
  #created = 0;
  #heldUntil = 0;
  #steadyFrom = 0;
  #frozenUntil = 0;
  #broken = { how: "unreachable" as Breakage, until: 0 };
  /** Its last renewal or commit has failed. */
  #isTroubled = false;

  constructor(world: World, owner: string) {
    const { time, database, sabotage } = world;
    this.#world = world;
    this.#owner = owner;
    this.build = world.deployed;
    this.clock = {
      now: () => time.now(),
      date: () => time.date(),
      after: (ms, ring) => this.#after(ms, ring),
    };
    const clock = storeClock(
      database.reading,
      (beat) => this.#ask(() => database.beat(beat, owner)),
      time,
    );
    this.#storeClock = clock;
    const quiet = (): void => {};
    this.#services = virtualServices({
      clock: this.clock,
      journal: {
        append: async (write) => {
          const now = await clock.latest(() => this.#ask(() => database.reading));
          return this.#ask(() => {
            const verdict = database.append(write, owner, now);
            const { committedAt } = witnessed(world, write.id);
            const length = verdict === "committed" ? write.first + write.entries.length : 0;
            while (committedAt.length < length) committedAt.push(time.now());
            return verdict;
          });
        },
        close: async (id, epoch) => database.close(id, epoch),
      },
      rooms: this.rooms as never,
      limits: LIMITS,
      log: { info: quiet, warn: quiet, error: quiet },
      holdsLease: () => this.holdsLease,
      outage: () => (sabotage === "clock" ? undefined : this.outage),
      rematch: async (last, plan) =>
        this.create(
          await rematchOf(this.#services, gameIn(this.build, last.header.game), last, plan),
        ),
    });
    const run = <Value>(work: Work<Value>): Promise<Value> => this.#ask(() => database.run(work));
    this.#sleepers = sleepersIn({
      database: { run, transact: run },
      clock,
      locking: "",
      take: (marking) => this.#take(marking),
    });
    this.#keepTime = keepTime(this.#services, clock);
    this.#repeat(RENEWAL_MS, () => this.#keepLease());
    this.#repeat(BEAT_MS, this.#keepTime);
    this.#repeat(WAKE_MS, async () => {
      if (!this.outage) for (const match of await this.#sleepers.wakeDue(10)) this.#recover(match);
    });
  }

  get holdsLease(): boolean {
    return !this.dead && this.#world.time.now() < this.#heldUntil;
  }

  get outage(): ReturnType<RoomServices["outage"]> {
    if (this.#isTroubled || !this.holdsLease) return "store";
    return this.#world.time.now() < this.#world.redisAwayUntil ? "redis" : undefined;
  }

  /** The matches for which it has a room, and which the store has not given to another. */
  get held(): string[] {
    const { database } = this.#world;
    return [...this.rooms.keys()].filter((id) => database.holdOf(id)?.owner === this.#owner);
  }

  /** Rejects unless it is known to be stored. It never settles if the process dies meanwhile. */
  async create(wanted: NewMatch): Promise<string> {
    if (this.outage) throw new Error("the process is unwell");
    const id = `${this.#owner}.${this.#created++}`;
    const { opened, driver } = this.#open(
      await seededOpening(this.#services, id, wanted, this.#world.seed),
    );
    await opened;
    if (driver.stopped) throw new Error("the match could not be stored");
    return id;
  }

  /** What a join does that finds no room. It may come to nothing, and the player then tries again. */
  async wake(id: string): Promise<void> {
    const found = this.outage ? "held" : await this.#sleepers.wake(id).catch(() => "held");
    if (typeof found !== "string") this.#recover(found);
  }

  crash(): void {
    this.dead = true;
    for (const room of this.rooms.values()) room.stop();
    this.rooms.clear();
    this.falling.clear();
  }

  /** As on SIGTERM: it commits what is under way, and gives up its lease. */
  async stop(): Promise<void> {
    // A frozen process hears of it only once it runs again.
    await sleep(this.clock, 1);
    const stopping = Array.from(this.rooms.values(), (room) =>
      room.driver.ask({ type: "stopping" }),
    );
    await Promise.race([Promise.all(stopping), sleep(this.clock, 1000)]);
    this.crash();
    if (!this.#breakage) this.#world.database.release(this.#owner);
  }

  freeze(ms: number): void {
    this.#frozenUntil = Math.max(this.#frozenUntil, this.#world.time.now() + ms);
  }

  breakDatabase(how: Breakage, ms: number): void {
    const until = this.#world.time.now() + ms;
    if (until > this.#broken.until) this.#broken = { how: this.#breakage ?? how, until };
  }

  get #breakage(): Breakage | undefined {
    const now = this.#world.time.now();
    if (now < this.#world.storeAwayUntil) return "unreachable";
    return now < this.#broken.until ? this.#broken.how : undefined;
  }

  #open(opening: Opening): VirtualRoom {
    const { id } = opening.record;
    const { counts, random, time } = this.#world;
    const { sightings, seenAt, outages } = witnessed(this.#world, id);
    for (const outage of outages) outage.until = Math.min(outage.until, time.now());
    const pull = (): Inputs<{ pull: boolean }>[0] => [{ pull: random.int(2) === 0, lag: 0 }];
    const room: VirtualRoom = new VirtualRoom(this.#services, opening, {
      shown({ open, sights }: Showing) {
        const entries = room.shownAt;
        sightings.push({
          entries,
          viewer: "public",
          picture: pictureOf(open.view, open.wait.number),
        });
        for (const [{ player }] of sights)
          seenAt.set(player.id, [...(seenAt.get(player.id) ?? []), time.now()]);
      },
      gather: () => ({ 0: pull(), 1: pull() }),
      closed: (why) => {
        counts.fenced += Number(why === "fenced");
        if (why === "falling") this.falling.add(id);
        else this.falling.delete(id);
        if (this.rooms.get(id) === room) this.rooms.delete(id);
      },
    });
    this.rooms.set(id, room);
    return room;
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

  /** A job that fails is simply run again. */
  #repeat(ms: number, job: () => Promise<void>): void {
    const again = (): void => void this.clock.after(ms, () => this.#repeat(ms, job));
    job().then(again, again);
  }

  async #ask<Value>(act: () => Value): Promise<Value> {
    const { time, random } = this.#world;
    const breakage = this.#breakage;
    // On the world's clock: a write that has left arrives even if its process is dead by then.
    await sleep(time, 1 + random.int(8));
    const answer = breakage === "unreachable" ? undefined : act();
    await sleep(this.clock, 1 + random.int(8));
    this.#isTroubled = breakage !== undefined;
    if (breakage) throw new Error(`the database: ${breakage}`);
    return answer!;
  }

  async #take(marking: (claim: Claim) => Work<unknown[]>): Promise<OpenMatch[]> {
    const { database, counts } = this.#world;
    if (!this.holdsLease) return [];
    const claim = database.newClaim(this.#owner, this.#storeClock.now());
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

  async #keepLease(): Promise<void> {
    const { time, database, counts } = this.#world;
    this.#isTroubled = this.#breakage === "unreachable";
    if (this.#isTroubled) return;
    if (!this.holdsLease && this.#heldUntil > 0) this.#steadyFrom = time.now() + LEASE_MS;
    const isSteady = time.now() >= this.#steadyFrom;
    database.renew(this.#owner);
    for (const [id, room] of isSteady ? [] : this.rooms) {
      const { created, epoch } = room.driver.match;
      if (created && database.holdOf(id)?.epoch !== epoch) this.#surrender(room);
    }
    this.#heldUntil = time.now() + LEASE_MS;
    for (const mark of this.#brokenClaims.splice(0)) {
      const text = `UPDATE open_matches SET owner = '' WHERE owner = $1 AND claim = $2`;
      database.run(query(text, this.#owner, mark));
    }
    if (isSteady) database.endLapsedLeases();
    const now = await this.#storeClock.latest(async () => database.reading);
    for (const match of database.claim(this.#owner, now)) {
      counts.takeovers++;
      this.#recover(match);
    }
  }

  #surrender(room: VirtualRoom): void {
    room.closed("fenced");
    room.driver.close();
  }

  #recover(match: OpenMatch): void {
    const former = this.rooms.get(match.record.id);
    if (former && former.driver.match.epoch > match.epoch) return;
    if (former) this.#surrender(former);
    const { build, game } = match.record.header;
    try {
      const opening = rebuilt(gameIn(build!, game), match, laterThan(match, this.build));
      this.#world.counts.refusedUpgrades += opening.stays!.length;
      this.#open(opening);
    } catch (error) {
      this.#world.findings.push(`${game} ${match.record.id}: ${messageOf(error)}`);
    }
  }
}
