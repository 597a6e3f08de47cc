// How Wolf plays over real sockets with no delay, and with 150 ms of round trip and jitter.
// Usage: npm run bench -- wolf-latency [SECONDS_PER_TRIAL]
import type { Intent } from "../../../games/wolf/view/gunner.ts";
import type { Scene } from "../../../games/wolf/view/draw/scene.ts";
import { seededRandom } from "../../../rules/index.ts";
import { distanceBetween, type Point } from "../../../games/wolf/rules/geometry.ts";
import { secondsAsked } from "../rows.ts";
import { watchCorrections } from "./corrections.ts";
import { aim, range, RANGE_OPTIONS } from "./range.ts";
import { percentile, play, seatPlayers, serve, STILL, type Delay } from "./rig.ts";

const TARGET = { correction: 1, hitsLost: 0.05 };
const LINKS: Record<string, Delay> = {
  "0 ms": { roundTripMs: 0, jitterMs: 0 },
  "150 ms, ±20 each way": { roundTripMs: 150, jitterMs: 20 },
};
const FRAMES_PER_PRESS = 20;

const seconds = secondsAsked(20);
const server = await serve(range);

async function measure(delay: Delay): Promise<Record<string, number>> {
  const players = await seatPlayers(server, range, { count: 2, options: RANGE_OPTIONS, delay });
  const [player] = players;
  await play([player], 2, ({ scene }) => ({ ...aim(scene), fire: false }));

  let shots = 0;
  function shoot(scene: Scene, firing: boolean): Intent {
    shots += scene.cues.filter(({ type }) => type === "fire").length;
    return firing ? aim(scene) : STILL;
  }
  await play([player], seconds, ({ scene }) => shoot(scene, true));
  // The last bullet is still flying.
  await play([player], 2, ({ scene }) => shoot(scene, false));
  const hits = player.match.view!.shared.players[0].kills;

  // Presses a key, lets go, and presses its opposite, so as to stay in the open.
  const random = seededRandom("keys");
  const { corrections, stop } = watchCorrections(player.match);
  let [frame, presses, answered] = [0, 0, 0];
  let keys = STILL;
  let pressedAt: Point | undefined;
  await play([player], seconds, ({ scene }) => {
    const eyes = scene.eyes!;
    if (pressedAt && distanceBetween(pressedAt, eyes) > 0) answered++;
    pressedAt = undefined;
    const phase = (frame++ / FRAMES_PER_PRESS) % 4;
    if (phase === 0) keys = { ...STILL, forward: 1, strafe: random.int(3) - 1 };
    if (phase === 2) keys = { ...STILL, forward: -1, strafe: -keys.strafe };
    if (phase === 0 || phase === 2) [pressedAt, presses] = [eyes, presses + 1];
    return phase % 2 < 1 ? keys : STILL;
  });
  stop();
  if (pressedAt) presses--;

  const ping = player.match.inputs!.roundTripMs;
  for (const each of players) each.leave();
  return {
    "input confirmed in ms": Math.round(ping),
    presses,
    "moved next frame": answered,
    "correction p99": Number(percentile(corrections, 0.99).toFixed(2)),
    "correction max": Number(percentile(corrections, 1).toFixed(2)),
    shots,
    hits,
  };
}

const rows: Record<string, Record<string, number>> = {};
for (const [name, delay] of Object.entries(LINKS)) rows[name] = await measure(delay);
console.table(rows);
const [near, far] = Object.values(rows);
const met =
  far["moved next frame"] === far.presses &&
  far["correction max"] < TARGET.correction &&
  far.hits / far.shots >= near.hits / near.shots - TARGET.hitsLost;
console.log(
  `targets: every press moves the next frame, corrections are under ${TARGET.correction} unit,`,
  `and as many shots hit: ${met ? "met" : "missed"}`,
);
if (!met) process.exitCode = 1;
await server.stop();
