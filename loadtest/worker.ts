// One process of the swarm. It plays the tables that it is told to, and answers with samples.

import { performance } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { fixturesOf, type Plan } from "./plan.ts";
import { newRecorder } from "./player.ts";
import { Table, type Hall } from "./table.ts";
import { emptySample, type Sample } from "./tally.ts";

const PINGS_PER_SECOND = 20;
/** How long the players have to get their answers and resign. */
const GOODBYE_MS = 3000;

export type Order =
  /** `number` counts the tables of all workers. */
  | { type: "open" | "close"; number: number }
  /** Both are answered. */
  | { type: "sample" | "finish" };

export interface Answer {
  sample: Sample;
  players: number;
  /** The share of the time since the last answer that the event loop was at work. */
  busy: number;
  rateLimit?: string;
}

// An interrupt goes to the whole process group, and the parent decides what follows.
process.on("SIGINT", () => {});
process.on("disconnect", () => process.exit());

const plan = JSON.parse(process.argv[2]) as Plan;
const fixtures = await fixturesOf(plan);
const recorder = newRecorder(emptySample());
let rateLimit: string | undefined;
const hall: Hall = { plan, recorder, rateLimited: (message) => (rateLimit = message) };
const open = new Map<number, Table>();
/** Those that are closing too. */
const tables = new Set<Table>();
let lastUse = performance.eventLoopUtilization();

function answer(): void {
  const { sample } = recorder;
  recorder.sample = emptySample();
  const busy = performance.eventLoopUtilization(lastUse).utilization;
  lastUse = performance.eventLoopUtilization();
  let players = 0;
  for (const table of tables) {
    for (const { match } of table.players) if (match.link === "online") players++;
  }
  process.send!({ sample, players, busy, rateLimit } satisfies Answer);
}

async function pingSomeone(): Promise<void> {
  const table = [...open.values()][Math.floor(Math.random() * open.size)];
  const [player] = table?.players ?? [];
  const began = performance.now();
  if ((await player?.match.ping()) !== undefined) {
    recorder.sample.ping.push(performance.now() - began);
  }
}

async function obey(order: Order): Promise<void> {
  switch (order.type) {
    case "open": {
      const table = new Table(hall, fixtures[order.number % fixtures.length]);
      open.set(order.number, table);
      tables.add(table);
      await table.done;
      return void tables.delete(table);
    }
    case "close":
      open.get(order.number)?.close();
      return void open.delete(order.number);
    case "sample":
      for (const table of tables) table.giveUpOverdue();
      return answer();
    case "finish":
      open.clear();
      for (const table of tables) table.close();
      await Promise.race([Promise.all([...tables].map(({ done }) => done)), sleep(GOODBYE_MS)]);
      for (const table of tables) table.giveUpOverdue(GOODBYE_MS);
      return answer();
  }
}

process.on("message", (order: Order) => void obey(order));
setInterval(pingSomeone, 1000 / PINGS_PER_SECOND);
answer();
