// What one Nuggets key costs with 26 players who each press ten a second: bytes over all clients,
// and server CPU on the map and on one ten times larger.
//
//   npm run bench -- nuggets-keys [MAP] [--seconds 20]

import { fork } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { Client } from "@colyseus/sdk";
import {
  linesOf,
  MAX_PLAYERS,
  writeMap,
  type NuggetsMap,
} from "../../../games/nuggets/rules/map.ts";
import { loadMap } from "../../../games/nuggets/terminal/map-file.ts";
import { countBytes } from "../../wire.ts";
import type { Question, Table } from "./keys-server.ts";
import { pressKeys, walker, type NuggetsRoom } from "./walkers.ts";

/** Short, since 26 players soon find all the gold. The scenarios take turns, to share any noise. */
const LAP_MS = 2500;
const MAX_BYTES_PER_KEY = 150;

interface Scenario {
  name: string;
  mapText: string;
  remembered?: boolean;
}

interface Cost {
  keys: number;
  bytes: number;
  cpuUs: number;
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "20" } },
});
const map = await loadMap(positionals[0] ?? "mine", "1");
const server = fork(new URL("keys-server.ts", import.meta.url));
await once(server, "message");

async function ask<Answer>(question: Question): Promise<Answer> {
  server.send(question);
  return (await once(server, "message"))[0] as Answer;
}

/** Ten copies that do not touch. Play stays in the first, so a seed gives the same match on both. */
function tenfold({ terrain, cols }: NuggetsMap): string {
  const pair = linesOf(terrain, cols).map((line) => `${line} ${line}\n`);
  return `${pair.join("")}\n`.repeat(5);
}

async function playLap({ mapText, remembered }: Scenario, seed: string): Promise<Cost> {
  const { url, match, tokens } = await ask<Table>({
    type: "open",
    mapText,
    seed,
    players: map.seats,
  });
  const cost = { keys: 0, bytes: 0, cpuUs: 0 };
  const rooms: NuggetsRoom[] = [];
  for (const token of tokens) {
    const client = new Client(url, { headers: { Authorization: `Bearer ${token}` } });
    const room: NuggetsRoom = await client.joinById(match);
    room.onMessage("*", () => {});
    countBytes(room, { received: (bytes) => (cost.bytes += bytes) });
    rooms.push(room);
  }
  if (remembered) await ask({ type: "remember", match });
  await Promise.all(rooms.map((room) => room.request("hello")));
  const walkers = rooms.map((room, seat) => walker(room, seat, seed));

  cost.bytes = 0;
  const cpuBefore = await ask<number>({ type: "cpu" });
  cost.keys = await pressKeys(walkers, LAP_MS);
  const result = { ...cost, cpuUs: (await ask<number>({ type: "cpu" })) - cpuBefore };
  await Promise.all(rooms.map((room) => room.leave()));
  return result;
}

const scenarios: Scenario[] = [
  { name: "the map", mapText: writeMap(map) },
  { name: "ten times larger", mapText: tenfold(map) },
  { name: "larger, 80% remembered", mapText: tenfold(map), remembered: true },
];
const totals = scenarios.map((): Cost => ({ keys: 0, bytes: 0, cpuUs: 0 }));
const laps = Math.ceil((1000 * Number(values.seconds)) / LAP_MS);
for (let warming = 0; warming < Math.min(laps, 3); warming++) await playLap(scenarios[0], "warm");
for (let lap = 0; lap < laps; lap++) {
  for (let turn = 0; turn < scenarios.length; turn++) {
    const index = (lap + turn) % scenarios.length;
    const cost = await playLap(scenarios[index], String(lap));
    for (const part of ["keys", "bytes", "cpuUs"] as const) totals[index][part] += cost[part];
  }
}
server.disconnect();

const cpuPerKey = ({ cpuUs, keys }: Cost): number => cpuUs / keys;
const rows = totals.map((total, index) => [
  scenarios[index].name,
  {
    keys: total.keys,
    "bytes a key": Math.round(total.bytes / total.keys),
    "server µs a key": Math.round(cpuPerKey(total)),
    "CPU ratio": Number((cpuPerKey(total) / cpuPerKey(totals[0])).toFixed(2)),
  },
]);
console.log(`${map.rows} rows, ${map.cols} columns, ${map.seats} of ${MAX_PLAYERS} players`);
console.table(Object.fromEntries(rows));
const met = totals[0].bytes / totals[0].keys <= MAX_BYTES_PER_KEY;
console.log(`At most ${MAX_BYTES_PER_KEY} bytes a key: ${met ? "met" : "MISSED"}`);
