import { setTimeout as sleep } from "node:timers/promises";
import { Client, type Room } from "@colyseus/sdk";
import { newGuest } from "../../client/net/connection.ts";
import { startPostgres, startRedis } from "../faults/services.ts";
import { SCRIPT } from "./cubes.ts";
import { dataFolder, inFlight, Rig, withRigs } from "./rig.ts";
import { compare, interleave, type Bench, type Row, type Settings } from "./rows.ts";
import { fillWithSleepers, lastEnd, type Place } from "./sleepers.ts";

const IDLE_MS = 10_000;
const WAKES_A_LAP = 100;
const IN_FLIGHT = 10;
/** How long after the start the crowd falls due. */
const LEAD_MS = 10_000;
const OPTIONS = { clock: "3 days" };

const count = (n: number): string => n.toLocaleString("en-US");

function rigAt(settings: Settings, { data, ...cluster }: Place): Promise<Rig> {
  return Rig.start("roomwright", settings, data, cluster);
}

async function starts(settings: Settings, places: Place[], work: string): Promise<Row[]> {
  const trial = (place: Place) => async () => {
    const began = performance.now();
    return withRigs([rigAt(settings, place)], async ([rig]) => ({
      ms: performance.now() - began,
      mb: (await rig.ask("memory")).residentMB,
    }));
  };
  const results = await interleave(places.map(trial), settings.laps, 0);
  const baseline = "empty";
  return [
    compare(results, "ms", { work: `Starting with ${work}`, unit: "ms", baseline, target: 1.2 }),
    compare(results, "mb", { work: "Its resident memory", unit: "MB", baseline, target: 1.1 }),
  ];
}

/** One player comes to a sleeping match, or opens a new one, and is sent its state. */
function wakes(settings: Settings, place: Place, ids: string[], token: string): Promise<Row[]> {
  return withRigs([rigAt(settings, place)], async ([rig]) => {
    // The collector and the compiler are still tidying up after the start.
    await rig.ask("memory");
    const idle = await rig.measure(() => sleep(settings.short ? 1 : IDLE_MS));
    const client = new Client(rig.url, { headers: { Authorization: `Bearer ${token}` } });
    const each = settings.short ? 5 : WAKES_A_LAP;
    const trial = (enter: () => Promise<Room>) => async () => {
      const { cpuUs } = await rig.measure(() =>
        inFlight(each, IN_FLIGHT, async () => {
          const room = await enter();
          room.onMessage("*", () => {});
          await new Promise((resolve) => room.onStateChange.once(resolve));
          await room.leave();
        }),
      );
      return { us: cpuUs / each };
    };
    const waking = trial(() => client.joinById(ids.pop()!));
    const opening = trial(() => client.create("tictactoe", { options: OPTIONS }));
    const results = await interleave([waking, opening], settings.laps);
    const measured = [idle.cpuUs / idle.wallMs / 10];
    const work = "Waking one of them, 20 moves in, for a player";
    return [
      { work: "The processor while nothing happens", unit: "% of a core", measured, target: 1 },
      compare(results, "us", { work, unit: "µs", baseline: "opening one", target: 1.5 }),
    ];
  });
}

async function crowd(settings: Settings, place: Place, size: number): Promise<Row> {
  const leadMs = settings.short ? 500 : LEAD_MS;
  await fillWithSleepers(place, { size, options: OPTIONS, moves: SCRIPT.slice(0, 20), leadMs });
  const lateMs = await withRigs([rigAt(settings, place)], async () => {
    const dueAt = Date.now() + leadMs;
    await sleep(leadMs + 4000);
    return (await lastEnd(place)) - dueAt;
  });
  const work = `${count(size)} sleeping matches fall due at once: how late the last ends`;
  return { work, unit: "ms", measured: [lateMs], target: 2000 };
}

async function sleepRows(settings: Settings, newPlace: () => Promise<Place>): Promise<Row[]> {
  const rows: Row[] = [];
  const empty = await newPlace();
  for (const size of settings.short ? [200] : [10_000, 100_000]) {
    const place = await newPlace();
    const guest = await withRigs([rigAt(settings, place)], ([rig]) => newGuest(rig.url));
    const plan = { size, options: OPTIONS, moves: SCRIPT.slice(0, 20), player: guest.id };
    const ids = await fillWithSleepers(place, plan);
    rows.push(
      ...(await starts(settings, [place, empty], `${count(size)} sleeping matches`)),
      ...(await wakes(settings, place, ids, guest.token)),
    );
  }
  return [...rows, await crowd(settings, await newPlace(), settings.short ? 20 : 3000)];
}

export const asleep: Bench = (settings) =>
  sleepRows(settings, async () => ({ data: dataFolder() }));

export const asleepInCluster: Bench = async (settings) => {
  const [redis, postgres] = await Promise.all([startRedis(), startPostgres()]);
  try {
    const rows = await sleepRows(settings, async () => ({
      data: dataFolder(),
      database: await postgres.createDatabase(),
      redis: redis.url,
    }));
    return rows.map((row) => ({ ...row, work: `On PostgreSQL and Redis. ${row.work}` }));
  } finally {
    await Promise.all([redis.remove(), postgres.remove()]);
  }
};
