// An arena with no schema, against the same one written by hand for Colyseus.
import { setTimeout as sleep } from "node:timers/promises";
import { Room } from "@colyseus/sdk";
import { connect, newGuest } from "../../../client/net/connection.ts";
import { readView } from "../../../schema/read.ts";
import { leaveAll, Rig, sourceOf, withRigs } from "../rig.ts";
import { compare, median, type Bench } from "../rows.ts";
import { reef } from "./game.ts";
import { DIVERS, KRILL, type Steering } from "./reef.ts";

const TICK_MS = 1000 / 30;

/** One of the players, whose own time is taken. */
interface Timed {
  /** For each patch: decoding it and, with Roomwright's client, reading it and making a frame. */
  ms: number[];
  leave(): unknown;
}

/** Times each message of the socket that `join` opens, and `after` it. */
async function timing<Joined>(
  ms: number[],
  join: () => Promise<Joined>,
  after: (joined: Joined) => void,
): Promise<Joined> {
  const rooms = Room.prototype as unknown as { onMessageCallback: (event: unknown) => void };
  const hear = rooms.onMessageCallback;
  let joined: Joined | undefined;
  rooms.onMessageCallback = function (event) {
    const began = performance.now();
    hear.call(this, event);
    if (joined) after(joined);
    ms.push(performance.now() - began);
  };
  try {
    return (joined = await join());
  } finally {
    rooms.onMessageCallback = hear;
  }
}

async function joinTimed(rig: Rig, id: string): Promise<Timed> {
  const ms: number[] = [];
  if (rig.kind === "bare") {
    const room = await timing(ms, () => rig.join(id), Boolean);
    return { ms, leave: () => room.leave() };
  }
  const connection = connect({ url: rig.url, token: (await newGuest(rig.url)).token });
  const match = await timing(
    ms,
    () => connection.join(reef, id),
    (match) => match.frame(),
  );
  return { ms, leave: () => match.leave() };
}

/** Each moves the mouse at every tick, in a wide circle of their own, and half of them fire. */
async function dive(rooms: Room[], seconds: number): Promise<void> {
  const handles = rooms.map((room) => room.input<Steering>());
  const began = performance.now();
  for (let tick = 0; tick < (1000 * seconds) / TICK_MS; tick++) {
    handles.forEach((handle, seat) => {
      const heading = seat + tick / 60;
      Object.assign(handle.data, {
        dx: Math.cos(heading),
        dy: Math.sin(heading),
        fire: seat % 2 > 0,
      });
      handle.send();
    });
    await sleep(Math.max(0, began + (tick + 1) * TICK_MS - performance.now()));
  }
}

function tickOf({ state }: Room): number {
  const { shared } = state as { shared?: object };
  return ((shared ? readView(shared) : state) as { tick: number } | undefined)?.tick ?? 0;
}

async function lapOf(
  { rig, rooms, timed }: { rig: Rig; rooms: Room[]; timed: Timed },
  seconds: number,
): Promise<Record<"ms" | "kB" | "clientMs", number>> {
  const before = tickOf(rooms[0]);
  timed.ms.length = 0;
  const cost = await rig.measure(() => dive(rooms, seconds));
  // By the match's own clock, since a starved server skips ticks.
  const ticks = tickOf(rooms[0]) - before;
  // The rig does not see the socket of Roomwright's own client.
  const bytes = cost.bytes / (rig.kind === "bare" ? DIVERS : rooms.length);
  const [ms, kB] = [cost.cpuUs / 1000 / ticks, bytes / (ticks * TICK_MS)];
  return { ms, kB, clientMs: median(timed.ms) };
}

export const arenaTick: Bench = (settings) => {
  const gameFiles = [sourceOf("loadtest/bench/arena/game.ts")];
  const rigs = [
    Rig.start("roomwright", settings, undefined, { gameFiles }),
    Rig.start("bare", settings),
  ];
  return withRigs(rigs, async (rigs) => {
    const sides = [];
    for (const rig of rigs) {
      const rooms = await rig.enter(reef.name, DIVERS - 1, {});
      sides.push({ rig, rooms, timed: await joinTimed(rig, rooms[0].roomId) });
    }
    // An arena runs for days, so the compiler's first 45 s do not count. Both run at once.
    const [warmUp, lap] = settings.short ? [0.5, 0.5] : [45, 5];
    const results = await Promise.all(
      sides.map(async (side) => {
        await dive(side.rooms, warmUp);
        const laps = [];
        while (laps.length < settings.laps) laps.push(await lapOf(side, lap));
        return laps;
      }),
    );
    for (const { rooms, timed } of sides) await Promise.all([timed.leave(), leaveAll([rooms])]);
    const work = `An arena's tick with no schema: ${DIVERS} players, ${KRILL.toLocaleString("en-US")} moving things`;
    const baseline = "bare, with a grid and a schema";
    return [
      compare(results, "ms", { work, unit: "ms", baseline, target: 1 }),
      compare(results, "kB", {
        work: "Its bytes a second for each client",
        unit: "kB",
        baseline: "bare",
        target: 1,
      }),
      {
        work: "A client's time for a patch and a frame, less the stock SDK's decoding of the bare room's",
        unit: "ms",
        measured: results[0].map(({ clientMs }, lap) => clientMs - results[1][lap].clientMs),
        target: 1,
      },
    ];
  });
};
