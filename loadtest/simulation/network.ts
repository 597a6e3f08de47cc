// How a simulated client reaches its match.
import { sleep } from "../../match/services.ts";
import type { SimulatedProcess } from "./process.ts";
import type { VirtualRoom } from "./room.ts";
import type { World } from "./world.ts";

const ANSWER_MS = 2500;

export interface Network {
  world: World;
  processes: SimulatedProcess[];
  /** How many of the next moves are sent again after their answer. */
  repeats: number;
  /** Numbers moves and lines of chat, so that no two of a run are alike. */
  serial: number;
}

export interface Route {
  process: SimulatedProcess;
  room: VirtualRoom;
}

/** Wakes the match if it sleeps. Undefined once it is over and no room has it. */
export async function reach({ world, processes }: Network, id: string): Promise<Route | undefined> {
  const { time, random, database, counts } = world;
  for (;;) {
    await sleep(time, 20 + random.int(300));
    const process = processes.find((each) => each.holdsLease && each.rooms.has(id));
    const room = process?.rooms.get(id);
    if (!room && database.isOver(id)) return undefined;
    if (room?.driver.match.created && !process!.outage) return { process: process!, room };
    // Through any process, and now and then from two tabs at once.
    counts.racedSleep += Number(!room && processes.some(({ falling }) => falling.has(id)));
    for (let tabs = 1 + random.int(2); !room && tabs > 0; tabs--)
      void random.pick(processes).wake(id);
  }
}

/** Has the process carry out a request a little later. Undefined if no answer comes in time. */
export function send<Answer>(
  { time, random }: World,
  process: SimulatedProcess,
  request: () => Promise<Answer>,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    let isLate = false;
    const cancel = time.after(ANSWER_MS, () => ((isLate = true), resolve(undefined)));
    process.clock.after(random.int(40), async () => {
      // As in Node, a process that was frozen rings its timers before it reads its sockets.
      await sleep(process.clock, 1);
      if (isLate) return;
      const answer = await request();
      cancel();
      resolve(answer);
    });
  });
}
