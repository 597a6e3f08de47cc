// The baselines: Colyseus rooms written the ordinary way, with no tokens and nothing on disk.

import type { Server as HttpServer } from "node:http";
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { NuggetsRoom } from "./nuggets.ts";
import { ReefRoom } from "./reef.ts";
import { syncedRoom } from "./synced.ts";
import { TicTacToeRoom } from "./tictactoe.ts";
import { WolfRoom } from "./wolf.ts";

/** As often as Roomwright pings. The default is over four times as often. */
const PING_MS = 14_000;

export async function serveBare(data: string): Promise<{ http: HttpServer }> {
  const transport = new WebSocketTransport({ pingInterval: PING_MS });
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define("tictactoe", TicTacToeRoom);
  server.define("tictactoe-synced", syncedRoom(data));
  server.define("nuggets", NuggetsRoom);
  server.define("reef", ReefRoom);
  server.define("wolf", WolfRoom);
  await server.listen(0, "127.0.0.1");
  return { http: transport.server as HttpServer };
}
