// What a client receives while 100 enemies chase four players, and how far from the server's path
// it draws them. The path comes from the match's replay.
// Usage: npm run bench -- wolf-traffic [SECONDS_PER_MAP]
import { TICK_MS } from "../../../rules/contract.ts";
import type { Intent } from "../../../games/wolf/view/gunner.ts";
import { wolf } from "../../../games/wolf/game.ts";
import { seededRandom } from "../../../rules/index.ts";
import { stepsOf } from "../../../rules/journal.ts";
import { Machine } from "../../../rules/machine.ts";
import { parseReplayFile } from "../../../rules/replay/file.ts";
import { think, type Playable } from "../../../bots/bot.ts";
import { distanceBetween, type Point } from "../../../games/wolf/rules/geometry.ts";
import { SHIPPED_MAPS } from "../../../games/wolf/rules/maps.ts";
import type { World } from "../../../games/wolf/rules/world.ts";
import { secondsAsked } from "../rows.ts";
import { percentile, play, seatPlayers, serve, type Player } from "./rig.ts";

const TARGET = { kBPerSecond: 10, error: 2 };
const DELAY = { roundTripMs: 60, jitterMs: 10 };

const seconds = secondsAsked(20);
const server = await serve(wolf);
const random = seededRandom("traffic");

/** Runs as a bot would, but holds its fire, so that the enemies stay as many. */
function flee(player: Player, deltaMs: number): Intent {
  const { view, seat } = player.match;
  const task = { view: { ...view!, own: undefined }, seat: seat!, seed: [random.float()] };
  const input = think(wolf as Playable, { ...task, level: "medium" }, player) as Intent;
  // The view is some ticks old, so turning by all that the bot asks would overshoot.
  return { ...input, turn: (input.turn * deltaMs) / TICK_MS / 4, fire: false };
}

/** Where the enemies were after each tick. */
async function pathsOf(id: string): Promise<Point[][]> {
  const response = await fetch(new URL(`/api/matches/${id}/replay`, server.url));
  const { header, entries } = parseReplayFile(await response.text());
  const machine = new Machine(wolf.rules, header);
  const paths: Point[][] = [];
  for (const step of stepsOf(entries)) {
    machine.apply(step);
    const world = machine.state.world as World | undefined;
    if (world) paths[world.tick] = world.enemies.map(({ x, y }) => ({ x, y }));
  }
  return paths;
}

const rows: Record<string, object> = {};
for (const map of Object.keys(SHIPPED_MAPS)) {
  const options = { map, enemies: 100, practice: true };
  const players = await seatPlayers(server, wolf, { count: 4, options, delay: DELAY });
  await play(players, 1, flee);
  const before = players.map((player) => player.bytes());
  const began = performance.now();
  const frames: { tick: number; enemies: Point[] }[] = [];
  await play(players, seconds, (player, deltaMs) => {
    const { tick, enemies } = player.scene;
    if (player === players[0])
      frames.push({ tick, enemies: enemies.map(({ x, y }) => ({ x, y })) });
    return flee(player, deltaMs);
  });
  const bytes = Math.max(...players.map((player, seat) => player.bytes() - before[seat]));
  const kBPerSecond = bytes / (performance.now() - began);

  const [{ match }] = players;
  await Promise.all(players.map((player) => player.match.resign()));
  while (match.phase !== "over") await play(players, 0.1, flee);
  const paths = await pathsOf(match.id);
  for (const player of players) player.leave();

  const errors = frames.flatMap(({ tick, enemies }) =>
    enemies.map((drawn, index) => {
      const [from, to] = [paths[Math.floor(tick)][index], paths[Math.ceil(tick)][index]];
      const share = tick % 1;
      const x = from.x + (to.x - from.x) * share;
      return distanceBetween(drawn, { x, y: from.y + (to.y - from.y) * share });
    }),
  );
  const error = percentile(errors, 0.99);
  rows[map] = {
    "kB/s": Number(kBPerSecond.toFixed(2)),
    "error p50": Number(percentile(errors, 0.5).toFixed(2)),
    "error p99": Number(error.toFixed(2)),
    "error max": Number(percentile(errors, 1).toFixed(2)),
    "enemies drawn": errors.length,
  };
  if (!(kBPerSecond <= TARGET.kBPerSecond && error <= TARGET.error)) process.exitCode = 1;
}
console.table(rows);
console.log(`targets: at most ${TARGET.kBPerSecond} kB/s, and ${TARGET.error} map units at p99`);
await server.stop();
