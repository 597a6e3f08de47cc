// The process of a `Rig`. It loads only the code of its own kind, so that memory compares fairly.

import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { MatchRoom } from "../../rooms/match-room.ts";
import type { ServerSettings } from "../../server/server.ts";
import { watchStalls, type Watched } from "./isolation/stalls.ts";
import type { Profiler } from "./profiler.ts";

export interface RigSettings {
  kind: Kind;
  data: string;
  fsync: boolean;
  profile: boolean;
  server: Pick<ServerSettings, "database" | "redis" | "rateLimits" | "limits"> & {
    /** URLs. The server builds them, as `serve` does. */
    gameFiles?: string[];
  };
}

interface Served {
  http: Server;
  /** Closes the rooms of finished matches, which would otherwise close during the next lap. */
  retire?(): Promise<void>;
  /** Ends the matches that are still being played. */
  halt?(): Promise<void>;
}

/** Freed pages go back to the system from another thread. */
const RELEASE_MS = 200;

const { kind, data, fsync, profile, server: own } = JSON.parse(process.argv[2]) as RigSettings;

async function serveRoomwright(): Promise<Served> {
  const { matchMaker } = await import("@colyseus/core");
  const { BUILT_IN_GAMES } = await import("../../server/loader/catalog.ts");
  const { createLog } = await import("../../server/log.ts");
  const { startServer } = await import("../../server/server.ts");
  const { defineGame } = await import("../../match/game.ts");
  const { rules } = await import("../../games/tictactoe/rules/rules.ts");
  const { BLOB_GAMES } = await import("./blobs/games.ts");
  const games = [...BLOB_GAMES, BUILT_IN_GAMES, defineGame({ name: "tictactoe-json", rules })];
  for (const file of own.gameFiles ?? []) games.push(new URL(file));
  const place = { host: "127.0.0.1", port: 0, data, fsync, rateLimits: false };
  const server = await startServer({ ...place, ...own, games, log: createLog("warn") });
  const rooms = async (): Promise<MatchRoom[]> =>
    (await matchMaker.query()).flatMap(
      ({ roomId }) => (matchMaker.getLocalRoomById(roomId) as MatchRoom | undefined) ?? [],
    );
  return {
    http: server.colyseus.transport.server as Server,
    async retire() {
      for (const room of await rooms()) room.driver.send({ type: "retire" });
    },
    async halt() {
      await Promise.all((await rooms()).map((room) => room.halt("stopped")));
    },
  };
}

const served: Served =
  kind === "bare"
    ? await (await import("./bare/server.ts")).serveBare(data)
    : await serveRoomwright();
const profiler: Profiler | undefined = profile
  ? (await import("./profiler.ts")).createProfiler()
  : undefined;

function cpuUs(): number {
  const { user, system } = process.cpuUsage();
  return user + system;
}

let stalls: () => Watched;

const answers = {
  cpuUs,
  watchStalls(): true {
    stalls = watchStalls();
    return true;
  },
  stalls: () => stalls(),
  async begin(): Promise<number> {
    await profiler?.start();
    return cpuUs();
  },
  async end(): Promise<number> {
    const used = cpuUs();
    await profiler?.stop();
    return used;
  },
  async retire(): Promise<true> {
    await served.retire?.();
    await sleep(RELEASE_MS);
    return true;
  },
  async halt(): Promise<true> {
    await served.halt?.();
    return true;
  },
  /** After full collections. */
  async memory(): Promise<{ residentMB: number; heapMB: number; timers: number }> {
    for (let pass = 0; pass < 2; pass++) {
      gc!();
      await sleep(RELEASE_MS);
    }
    const { rss, heapUsed } = process.memoryUsage();
    const timers = process.getActiveResourcesInfo().filter((type) => type === "Timeout").length;
    return { residentMB: rss / 1e6, heapMB: heapUsed / 1e6, timers };
  },
};

export type Answers = typeof answers;

process.on("message", async (name: keyof Answers) => process.send!(await answers[name]()));
process.once("disconnect", () => {
  profiler?.print(kind);
  process.exit(0);
});
// On a busy machine, the server may close an idle connection just as the driver uses it again.
served.http.keepAliveTimeout = 0;
process.send!(`http://127.0.0.1:${(served.http.address() as AddressInfo).port}`);

export type Kind = "roomwright" | "bare";
