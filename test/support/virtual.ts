// Matches on virtual time, with no socket and no server: the real driver, state, requests and SQL.
// Its guests and rooms read like those of sdk.ts. Time passes only while one of its calls is awaited.
import assert from "node:assert/strict";
import { SharedDatabase } from "../../loadtest/simulation/database.ts";
import { Line } from "../../loadtest/simulation/line.ts";
import { VirtualRoom } from "../../loadtest/simulation/room.ts";
import { rebuilt, seededOpening, virtualServices } from "../../loadtest/simulation/services.ts";
import { VirtualTime } from "../../loadtest/simulation/time.ts";
import { ROOM_LIMITS } from "../../match/limits.ts";
import { sleep } from "../../match/services.ts";
import type { Write } from "../../match/stored.ts";
import { rematchOf } from "../../rooms/opening.ts";
import { keepTime } from "../../server/jobs/timekeeping.ts";
import { loadClaimed } from "../../store/claims.ts";
import { setTimes } from "../../store/clock.ts";
import { recordsIn } from "../../store/reads.ts";
import { query } from "../../store/sql.ts";
import { turnsOf } from "../../store/turns.ts";

const PATIENCE_MS = 400 * 86_400_000;
const OWNER = "test";

export type VirtualServer = ReturnType<typeof virtualServer>;

/** `services` replaces some of the rooms' services, such as `think` or `reminds`. */
export function virtualServer({ limits = {}, ...services }: any = {}) {
  const time = new VirtualTime();
  const database = new SharedDatabase(time);
  const run = async (work) => database.run(work) as any;
  /** Set these to make the store slow or failing, or the server unwell. */
  const health = { commitMs: 0, fails: false, outage: undefined as undefined | "store" | "redis" };
  const rooms = new Map<string, VirtualRoom>();
  const games = new Map<string, any>();
  const writes: Write[] = [];
  const errors: unknown[] = [];
  const counts = { guests: 0, matches: 0, shown: 0 };
  const quiet = () => {};
  const parts = virtualServices({
    clock: time,
    // Rates go by the real clock.
    limits: { ...ROOM_LIMITS, messageBurst: 1e6, remarkBurst: 1e6, ...limits },
    log: { info: quiet, warn: quiet, error: ({ err }: any) => void errors.push(err) },
    journal: {
      async append(write) {
        if (health.commitMs > 0) await sleep(time, health.commitMs);
        if (health.fails) throw new Error("disk full");
        const verdict = database.append(write, OWNER, time.now());
        writes.push(write);
        return verdict;
      },
      close: async (id, epoch) => database.close(id, epoch),
    },
    holdsLease: () => true,
    outage: () => health.outage,
    rematch: async (last, plan) => create(await rematchOf(parts, games.get(last.id), last, plan)),
    ...services,
  });

  function open(opening) {
    const { id } = opening.record;
    const room = new VirtualRoom(parts, opening, {
      shown: () => void counts.shown++,
      closed(why) {
        if (why !== "falling") rooms.delete(id);
        if (why !== "asleep") return;
        const text = `SELECT wake_at AS at, epoch FROM open_matches WHERE id = $1`;
        const [{ at, epoch }] = database.run(query<any>(text, id));
        if (at !== null) time.after(at - time.now(), () => void claim(id, `epoch = ${epoch}`));
      },
    });
    rooms.set(id, room);
    return room.opened;
  }

  async function create(wanted) {
    const id = `match-${counts.matches++}`;
    games.set(id, wanted.game);
    await open(await seededOpening(parts, id, wanted, "test"));
    return id;
  }

  async function claim(id: string, condition: string) {
    const taken = database.newClaim(OWNER, time.now());
    const text = `UPDATE open_matches SET owner = $1, claim = $2, epoch = epoch + 1 WHERE id = $3`;
    database.run(query(`${text} AND ${condition}`, OWNER, taken.mark, id));
    for (const match of database.run(loadClaimed(taken)).matches)
      await open(rebuilt(games.get(id), match));
  }

  async function awake(id: string) {
    while (rooms.get(id)?.driver.match.closing) await sleep(time, 1);
    if (!rooms.has(id)) await claim(id, "owner = 'asleep'");
    return rooms.get(id) ?? assert.fail(`${id} is closed`);
  }

  /** Lets time pass until the condition holds, and gives its value. */
  async function until<Value>(condition: () => Value, ms = PATIENCE_MS) {
    assert.ok(await time.passUntil(condition, ms), `never: ${String(condition)}`);
    return condition() as NonNullable<Value>;
  }

  /** Lets time pass until the promise has settled. */
  async function settled<Value>(promise: Promise<Value>) {
    let isSettled = false;
    void promise.catch(quiet).then(() => (isSettled = true));
    await until(() => isSettled);
    return promise;
  }

  async function join(player, id: string, settings) {
    const room = await awake(id);
    const line = await room.join(player, settings);
    if (!(line instanceof Line)) throw Object.assign(new Error(line.message), { reason: line });
    const more = {
      roomId: id,
      async request(type: string, body?: unknown): Promise<any> {
        const { refusal, value } = (await settled(line.ask(type, body))) ?? assert.fail("closed");
        if (refusal) throw Object.assign(new Error(refusal.message), { reason: refusal });
        return value;
      },
      async leave() {
        room.hangUp(line);
        await settled(room.driver.ask({ type: "settle" }));
      },
    };
    return Object.assign(line, more) as Omit<Line, "state" | "view" | "messages"> &
      typeof more &
      Record<"state" | "view" | "messages", any>;
  }

  function guest(name = `Guest ${counts.guests}`) {
    const player = { id: `guest-${counts.guests++}`, name };
    const joinById = (id: string, settings = {}) => settled(join(player, id, settings));
    return {
      ...player,
      joinById,
      async create(game, settings = {}) {
        return joinById(await settled(create({ ...settings, game, creator: player.id })), settings);
      },
      overHttp: (id: string, type, more = {}): Promise<any> =>
        settled(awake(id).then(({ http }) => http.answer({ type, player, ...more }))),
    };
  }

  return {
    time,
    database,
    health,
    counts,
    rooms,
    writes,
    errors,
    store: recordsIn({ run, transact: run }),
    until,
    settled,
    guest,
    /** Opens a match as the application does, from a `NewMatch`. */
    create: (wanted) => settled(create(wanted)),
    /** Lets so many seconds pass, each with the server's heartbeat. First it may be suspended. */
    async beat(seconds: number, suspendedMs = 0) {
      const beat = keepTime({ ...parts, rooms } as any, {
        beat: (_, times) => run(setTimes(times!, { owner: OWNER, now: time.now() })),
      });
      time.block(suspendedMs);
      await beat();
      for (let second = 0; second < seconds; second++) await time.pass(1000).then(beat);
    },
    turnsOf: (player: string) => database.run(turnsOf(player, time.now())),
    driverOf: (id: string) => rooms.get(id)!.driver,
    matchOf: (id: string) => rooms.get(id)!.driver.match,
    entriesOf: (id: string): any[] => writes.flatMap((w) => (w.id === id ? w.entries : [])),

    /** A started match with `count` guests, in the order of their seats. */
    async startedMatch(game, count: number, settings = {}) {
      const guests = Array.from({ length: count }, (_, seat) => guest(`P${seat}`));
      const lines = [await guests[0].create(game, settings)];
      const id = lines[0].roomId;
      for (const each of guests.slice(1)) lines.push(await each.joinById(id));
      if (count < lines[0].state.maxSeats) await lines[0].request("start");
      await until(() => lines.every(({ state }) => state.phase !== "lobby"));
      return { id, guests, rooms: lines };
    },

    /** Kills every room. After `downMs`, in which the store's clock stands still, they are recovered. */
    async restart(downMs = 0) {
      const ids = [...rooms.keys()];
      for (const room of rooms.values()) room.stop();
      rooms.clear();
      const text = `UPDATE open_matches SET origin = origin + $1, wake_at = wake_at + $1`;
      database.run(query(text, downMs));
      time.block(downMs);
      await settled(Promise.all(ids.map((id) => claim(id, "owner <> 'asleep'"))));
    },
  };
}
