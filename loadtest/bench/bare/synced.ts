// The least that it takes to make the bare room's moves outlive a power cut. Nothing reads them back.

import { fdatasync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import type { Point } from "../../../games/tictactoe/rules/cube.ts";
import { TicTacToeRoom } from "./tictactoe.ts";

/** The log is written over, as SQLite's is, since a file that grows is slower to sync. */
const LOG_BYTES = 4 * 1024 * 1024;
/** As long as Roomwright gathers moves. */
const GATHER_MS = 2;
const sync = promisify(fdatasync);

/** The moves of all its rooms share one write and one sync, and are shown after that. */
export function syncedRoom(folder: string): typeof TicTacToeRoom {
  let log: number | undefined;
  let position = 0;
  let lines = "";
  let next: Promise<void> | undefined;

  async function commit(): Promise<void> {
    if (log === undefined) {
      log = openSync(join(folder, "moves.log"), "w");
      writeSync(log, Buffer.alloc(LOG_BYTES));
    }
    await sleep(GATHER_MS);
    position = (position + writeSync(log, lines, position)) % LOG_BYTES;
    [lines, next] = ["", undefined];
    await sync(log);
  }

  return class extends TicTacToeRoom {
    protected override async show(move: Point): Promise<void> {
      lines += `${JSON.stringify([this.roomId, move])}\n`;
      await (next ??= commit());
      this.broadcastPatch();
    }
  };
}
