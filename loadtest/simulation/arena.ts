// One arena that visitor after visitor passes through, on virtual time. Nothing of it may grow.
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { ROOM_LIMITS } from "../../match/limits.ts";
import type { Opening, Recovered } from "../../match/match.ts";
import { sleep } from "../../match/services.ts";
import { defineGame, tickRules, z, type Game } from "../../rooms/index.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { stepsOf } from "../../rules/journal.ts";
import { loadClaimed } from "../../store/claims.ts";
import { query, queryOne } from "../../store/sql.ts";
import { SharedDatabase } from "./database.ts";
import { Line } from "./line.ts";
import { VirtualRoom } from "./room.ts";
import { rebuilt, seededOpening, virtualServices } from "./services.ts";
import { VirtualTime } from "./time.ts";

const ID = "arena";
const OWNER = "host";
const WAVE = 10;
const GAP_MS = 700;
const STAGES = 4;

const pond = defineGame({
  name: "pond",
  rules: tickRules({
    arena: true,
    ticksPerSecond: 10,
    seats: () => ({ min: 1, max: 12 }),
    input: z.object({ swim: z.boolean() }),
    setup: () => ({ fish: {} as Record<number, { size: number; luck: number }> }),
    shared: ({ fish }) => ({ sizes: Object.values(fish).map(({ size }) => size) }),
    own: ({ fish }, seat) => ({ luck: fish[seat]?.luck ?? 0 }),
    chat: (_world, seat) => ({ shoal: [seat, (seat + 1) % 12] }),
    join: ({ fish }, seat, { random }) => void (fish[seat] = { size: 1, luck: random.int(100) }),
    leave({ fish }, seat) {
      const { size } = fish[seat];
      delete fish[seat];
      return { score: size };
    },
    step({ fish }, inputs) {
      for (const seat in fish) fish[seat].size += Number(inputs[seat]?.[0].swim ?? 0);
    },
  }),
  bot: { move: () => ({ swim: true }) },
  bots: 3,
  awayMs: 2000,
}) as Game;

interface ArenaPlan {
  visitors: number;
  /** They come in waves over so many days, and it sleeps in between. With 0, one room serves all. */
  days: number;
}

/** The worst that was found after any wave of one stage, but for the heap, which is as at its end. */
export interface ArenaStage {
  visitors: number;
  /** Its journal and its snapshot. */
  storedBytes: number;
  /** What a recovery plays after the snapshot. */
  steps: number;
  /** The median, on the wall clock. */
  recoveryMs: number;
  /** The state that a newcomer is sent. */
  joinBytes: number;
  heapBytes: number;
}

interface ArenaReport {
  stages: ArenaStage[];
  /** The lives whose scores were committed, and how often the arena woke. */
  scores: number;
  wakes: number;
}

export async function runArena({ visitors, days }: ArenaPlan): Promise<ArenaReport> {
  const time = new VirtualTime();
  const random = seededRandom("arena");
  const database = new SharedDatabase(time);
  const report: ArenaReport = { stages: [], scores: 0, wakes: 0 };
  const fail = ({ err }: { err?: unknown }): never => {
    throw err;
  };
  const services = virtualServices({
    clock: time,
    limits: { ...ROOM_LIMITS, messagesPerSecond: Infinity, remarksPerSecond: Infinity },
    log: { info() {}, warn: fail, error: fail },
    journal: {
      async append(write) {
        report.scores += write.scores?.length ?? 0;
        return database.append(write, OWNER, time.now());
      },
      close: async () => {},
    },
    holdsLease: () => true,
    outage: () => undefined,
    rematch: () => Promise.reject(new Error("an arena has no rematch")),
  });
  let room: VirtualRoom;

  function open(opening: Opening): void {
    const swim = (): [{ swim: boolean; lag: 0 }] => [{ swim: random.int(2) === 0, lag: 0 }];
    room = new VirtualRoom(services, opening, {
      gather: () =>
        Object.fromEntries(
          room.driver.match.visitors.flatMap(({ seat }) =>
            seat === undefined ? [] : [[seat, swim()]],
          ),
        ),
      closed() {},
    });
  }

  /** Reads and rebuilds it as a takeover does, whether or not it has a room. */
  function recover(): Recovered & { played: number } {
    const claim = database.newClaim(OWNER, time.now());
    database.run(query(`UPDATE open_matches SET owner = $1, claim = $2`, OWNER, claim.mark));
    const [match] = database.run(loadClaimed(claim)).matches;
    return { ...rebuilt(pond, match), played: [...stepsOf(match.entries)].length };
  }

  async function visit(number: number): Promise<void> {
    const here = room;
    const line = await here.join({ id: `visitor-${number}`, name: `Visitor ${number}` });
    if (!(line instanceof Line)) throw new Error(line.message);
    await line.ask("chat", { text: "Hello" });
    await sleep(time, 1000 + random.int(2000));
    if (random.int(2) === 0) await line.ask("resign");
    here.hangUp(line);
  }

  open(await seededOpening(services, ID, { game: pond }, ID));
  const waves = Math.ceil(visitors / WAVE / STAGES);
  const restMs = (days * 86_400_000) / (waves * STAGES);
  for (let come = 0; report.stages.length < STAGES;) {
    const worst = { storedBytes: 0, steps: 0, joinBytes: 0 };
    const recoveries: number[] = [];
    for (let wave = 0; wave < waves; wave++) {
      const began = performance.now();
      if (come > 0) {
        const recovered = recover();
        recoveries.push(performance.now() - began);
        worst.steps = Math.max(worst.steps, recovered.played);
        report.wakes += Number(room!.driver.stopped);
        if (room!.driver.stopped) open(recovered);
      }
      for (let count = 0; count < WAVE; count++) {
        void visit(come++);
        await time.pass(GAP_MS);
      }
      worst.joinBytes = Math.max(
        worst.joinBytes,
        room!.venue.shown.serializer.getFullState().length,
      );
      worst.storedBytes = Math.max(worst.storedBytes, storedBytesIn(database));
      await time.pass(restMs);
    }
    const recoveryMs = recoveries.sort((a, b) => a - b)[recoveries.length >> 1];
    report.stages.push({ visitors: come, ...worst, recoveryMs, heapBytes: heapBytes() });
  }
  await time.pass(60_000);
  database.shutdown();
  return report;
}

function storedBytesIn(database: SharedDatabase): number {
  const text = `SELECT (SELECT total(length(entries)) FROM journal)
    + (SELECT total(length(state)) FROM snapshots) AS bytes`;
  return database.run(queryOne<{ bytes: number }>(text))!.bytes;
}

function heapBytes(): number {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  collect();
  collect();
  return process.memoryUsage().heapUsed;
}
