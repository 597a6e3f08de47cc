// The server of nuggets-keys.ts, in a process of its own so that its CPU time is its alone.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { matchMaker } from "@colyseus/core";
import type { MatchRoom } from "../../../rooms/match-room.ts";
import { nuggets } from "../../../games/nuggets/game.ts";
import { sightingOf } from "../../../games/nuggets/rules/chart.ts";
import type { World } from "../../../games/nuggets/rules/world.ts";
import { createLog } from "../../../server/log.ts";
import { startServer } from "../../../server/server.ts";

export type Question =
  | { type: "open"; mapText: string; seed: string; players: number }
  | { type: "remember"; match: string }
  | { type: "cpu" };

export interface Table {
  url: string;
  match: string;
  tokens: string[];
}

/** About what one move shows, between a step in a passage and a first look at a room. */
const CELLS_PER_SIGHTING = 20;

const data = mkdtempSync(join(tmpdir(), "roomwright-bench-"));
const server = await startServer({
  games: [nuggets],
  host: "127.0.0.1",
  port: 0,
  data,
  rateLimits: false,
  log: createLog("warn"),
});

async function answer(question: Question): Promise<Table | number> {
  if (question.type === "open") {
    const { mapText, seed, players } = question;
    const match = await server.openMatch(nuggets.name, { options: { mapText }, seed, start: true });
    const guests = await Promise.all(Array.from({ length: players }, () => server.issueGuest()));
    return { url: server.url, match, tokens: guests.map(({ token }) => token) };
  }
  if (question.type === "remember") {
    const room = matchMaker.getLocalRoomById(question.match) as MatchRoom;
    rememberOtherCopies(room.driver.match.machine.state.world as World);
    await room.driver.ask({ type: "refresh" });
  }
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** As if every player had walked the four fifths of the map that lie below the part in play. */
function rememberOtherCopies({ terrain, players }: World): void {
  for (
    let first = Math.ceil(terrain.length / 5);
    first < terrain.length;
    first += CELLS_PER_SIGHTING
  ) {
    const end = Math.min(first + CELLS_PER_SIGHTING, terrain.length);
    const sighting = sightingOf(terrain, new Uint8Array(end + 1).fill(1, first, end));
    for (const { seen } of players) seen.push(sighting);
  }
}

process.on(
  "message",
  (question: Question) => void answer(question).then((reply) => process.send!(reply)),
);
process.once("disconnect", () => {
  void server.stop().then(() => {
    rmSync(data, { recursive: true });
    process.exit(0);
  });
});
process.send!("ready");
