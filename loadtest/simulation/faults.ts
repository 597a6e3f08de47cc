import { LONGEST_BEAT_MS } from "../../store/clock.ts";
import { LEASE_MS } from "./database.ts";
import type { Network } from "./network.ts";
import type { SimulatedProcess } from "./process.ts";
import { witnessed } from "./world.ts";

/** Gives the function that strikes once. `start` makes a new process. */
export function faultsOf(network: Network, start: () => SimulatedProcess): () => void {
  const { world, processes } = network;
  const { time, random } = world;
  let newest = 0;
  const long = (): number => LEASE_MS + random.int(6000);

  /** A shorter silence than the longest beat is no outage. */
  function noteOutage({ held }: SimulatedProcess, ms: number): void {
    for (const id of ms > LONGEST_BEAT_MS ? held : [])
      witnessed(world, id).outages.push({ from: time.now(), until: time.now() + ms });
  }

  function replace(index: number, ms: number): void {
    const old = processes[index];
    time.after(ms, () => void (processes[index] === old && (processes[index] = start())));
  }

  function crash(index: number, downMs = 200 + random.int(2000)): void {
    if (processes[index].dead) return;
    noteOutage(processes[index], Infinity);
    processes[index].crash();
    replace(index, downMs);
  }

  function cutOff(index: number): void {
    const ms = long();
    noteOutage(processes[index], ms);
    processes[index].breakDatabase("unreachable", ms);
  }

  function restart(index: number): void {
    void processes[index].stop().then(() => replace(index, random.int(2000)));
  }

  /** One process after another, so that two builds serve side by side. Now and then it goes back. */
  function deploy(): void {
    world.deployed = random.int(4) === 0 ? Math.max(0, newest - 1) : ++newest;
    for (const index of processes.keys()) time.after(index * 3000, () => restart(index));
  }

  const ofOne: ((index: number) => void)[] = [
    crash,
    restart,
    (index) => processes[index].breakDatabase("unreachable", random.int(800)),
    (index) => processes[index].breakDatabase("answers lost", random.int(800)),
    cutOff,
    (index) => {
      const ms = random.int(2) * LEASE_MS + random.int(2000);
      noteOutage(processes[index], ms);
      processes[index].freeze(ms);
    },
    () => void network.repeats++,
  ];

  const ofAll: ((ms: number) => void)[] = [
    (ms) => {
      world.outages.push({ from: time.now(), until: time.now() + ms });
      world.storeAwayUntil = Math.max(world.storeAwayUntil, time.now() + ms);
    },
    (ms) => processes.forEach((_, index) => crash(index, ms + random.int(500))),
    (ms) => void (world.redisAwayUntil = time.now() + ms),
  ];

  // The fence matters only to a process that outlives its lease, so no other fault gets in the way.
  if (world.sabotage === "fence")
    return () =>
      void (processes.some(({ outage }) => outage) || cutOff(random.int(processes.length)));

  return () => {
    const draw = random.int(20);
    if (draw === 0) random.pick(ofAll)(long());
    else if (draw === 1) deploy();
    else random.pick(ofOne)(random.int(processes.length));
  };
}
