// A player who has nothing to do with the guest, in a process of their own so that the guest's
// clients cannot delay them. Given a server's URL, they move there until the next message, and
// answer it with the longest that a move took.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../../rules/fairness.ts";
import { Guest } from "./guest.ts";

/** A room patches at most 30 times a second, so a faster player would wait for that. */
const PAUSE_MS = 40;
const SIZE = 8;

async function play(url: string, stops: () => boolean): Promise<number> {
  const guest = await Guest.at(url);
  const random = seededRandom("bystander");
  let longestMs: number | undefined;
  while (!stops()) {
    const options = { size: SIZE, players: 1 };
    const room = await guest.create("tictactoe", options);
    for (const cell of random.shuffle([...Array(SIZE ** 3).keys()])) {
      await sleep(PAUSE_MS);
      if (stops() || room.state.phase === "over") break;
      const [x, y, z] = [1, SIZE, SIZE ** 2].map((step) => Math.floor(cell / step) % SIZE);
      const sentAt = performance.now();
      await room.request("move", { move: { x, y, z } });
      // The first move is the server's first, and comes before the guest.
      if (longestMs === undefined) process.send!("moving");
      longestMs = longestMs === undefined ? 0 : Math.max(longestMs, performance.now() - sentAt);
    }
    await room.leave();
  }
  return longestMs!;
}

process.once("disconnect", () => process.exit(0));
for (;;) {
  const [url] = (await once(process, "message")) as [string];
  let stops = false;
  process.once("message", () => (stops = true));
  process.send!(await play(url, () => stops));
}
