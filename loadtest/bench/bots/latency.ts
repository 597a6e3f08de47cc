// Times people's moves on one server, in turn with no bot at work and with 20 hard bots thinking.
// npm run bench -- bot-latency [--laps 4] [--seconds 5]
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { connect, newGuest, type Connection } from "../../../client/net/connection.ts";
import { oneleft, tictactoe } from "../../../games/index.ts";
import { seededRandom } from "../../../rules/index.ts";
import { spawnServer } from "../../../test/support/server.ts";
import { until } from "../../../test/support/until.ts";

const BOTS = 20;
const MATCHES = 20;
const PAUSE_MS = 100;
const TARGET_RATIO = 2;
const DRAIN_MS = 300_000;

const { values } = parseArgs({
  options: { laps: { type: "string", default: "4" }, seconds: { type: "string", default: "5" } },
});
const [laps, seconds] = [Number(values.laps), Number(values.seconds)];
if (!(Number.isInteger(laps) && laps >= 1 && seconds > 0)) {
  console.error("Give --laps a whole number from 1, and --seconds a number above 0.");
  process.exit(2);
}
const random = seededRandom("bot latency");
const server = await spawnServer();

async function newPlayer(): Promise<Connection> {
  const { token } = await newGuest(server.url);
  return connect({ url: server.url, token });
}

/** Two people move at random until the time is up, in a cube too large to be won by chance. */
async function playMatch(players: Connection[], endsAt: number, times: number[]): Promise<void> {
  const host = await players[0].create(tictactoe, { options: { size: 8 }, private: true });
  const seats = [host, await players[1].join(tictactoe, host.id)];
  while (performance.now() < endsAt && host.phase !== "over") {
    await sleep(2 * PAUSE_MS * random.float());
    const mover = seats.find(({ canMove }) => canMove);
    if (!mover) continue;
    const move = random.pick(mover.moves());
    const sentAt = performance.now();
    const refusal = await mover.move(move);
    if (refusal !== undefined) throw new Error(refusal);
    times.push(performance.now() - sentAt);
  }
  await host.resign();
  for (const seat of seats) seat.leave();
}

/** Gives a hard bot one opening after another, where it spends its whole budget. Counts them. */
async function occupyBot(player: Connection, endsAt: number): Promise<number> {
  let thoughts = 0;
  for (; performance.now() < endsAt; thoughts++) {
    const match = await player.create(oneleft, { options: { turnSeconds: 0 }, private: true });
    await match.hosting!.addBot("hard");
    await until(() => match.canMove);
    await match.move(random.pick(match.moves()));
    await new Promise<void>((replied) => match.onChange(() => match.canMove && replied()));
    await match.resign();
    match.leave();
  }
  return thoughts;
}

const newPlayers = (count: number): Promise<Connection[]> =>
  Promise.all(Array.from({ length: count }, newPlayer));
const pairs = await Promise.all(Array.from({ length: MATCHES }, () => newPlayers(2)));
const challengers = await newPlayers(BOTS);

/** Returns once every bot has answered, so that the next spell begins quiet. */
async function spell(bots: number, times: number[]): Promise<number> {
  const endsAt = performance.now() + 1000 * seconds;
  const thinking = Promise.all(challengers.slice(0, bots).map((each) => occupyBot(each, endsAt)));
  await Promise.all(pairs.map((players) => playMatch(players, endsAt, times)));
  const late = sleep(DRAIN_MS).then(() => Promise.reject(new Error("A bot never moved.")));
  return (await Promise.race([thinking, late])).reduce((sum, count) => sum + count, 0);
}

function summary(times: number[], botMoves: number): Record<string, number> {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number =>
    Number(sorted[Math.floor(share * sorted.length)].toFixed(2));
  return { moves: times.length, botMoves, p50Ms: at(0.5), p99Ms: at(0.99) };
}

// The first spell warms the code up and starts the threads.
await spell(2, []);
const quiet: number[] = [];
const busy: number[] = [];
let botMoves = 0;
for (let lap = 0; lap < laps; lap++) {
  await spell(0, quiet);
  botMoves += await spell(BOTS, busy);
}
await server.stop();

const [without, beside] = [summary(quiet, 0), summary(busy, botMoves)];
console.table({ "no bots": without, [`${BOTS} hard bots`]: beside });
const ratio = beside.p99Ms / without.p99Ms;
console.log(
  `p99 with bots is ${ratio.toFixed(2)} times p99 without; the target is ${TARGET_RATIO}.`,
);
process.exit(ratio <= TARGET_RATIO ? 0 : 1);
