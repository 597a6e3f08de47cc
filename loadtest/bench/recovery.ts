// Kills a server amid 60 matches, and times until each has taken another move through the client
// library: one process that starts again, and one of two in a cluster.
import { duels } from "../../test/server/cluster/duels.ts";
import { spawnServer } from "../../test/support/server.ts";
import { deploy } from "../faults/deployment.ts";
import { startPostgres, startRedis } from "../faults/services.ts";
import { isMissed, markdownOf, TABLE_HEAD, type Row } from "./rows.ts";

const MATCHES = 60;
const LAPS = 5;

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

/** Each match is also played to its end, and checked for lost and doubled moves. */
async function secondsToPlayOn(url: string, strike: () => Promise<unknown>): Promise<number> {
  const matches = await duels(url, MATCHES);
  const underWay = matches.map((match) => match.move());
  await Promise.race(underWay);
  const seconds = await secondsOf(async () => {
    await strike();
    await Promise.all(matches.map((match, i) => underWay[i].then(() => match.move())));
  });
  await Promise.all(matches.map((match) => match.finish()));
  return seconds;
}

async function restart(): Promise<Row> {
  const [measured, empty]: number[][] = [[], []];
  for (let lap = 0; lap < LAPS; lap++) {
    let server!: Awaited<ReturnType<typeof spawnServer>>;
    empty.push(await secondsOf(async () => (server = await spawnServer())));
    const strike = async (): Promise<void> => {
      await server.stop("SIGKILL");
      server = await server.again();
    };
    measured.push(await secondsToPlayOn(server.url, strike));
    await server.stop();
  }
  console.error(`An empty server starts in ${empty.map((each) => each.toFixed(1)).join(", ")} s.`);
  const work = `From SIGKILL, through a restart, until ${MATCHES} matches have played on`;
  return { work, unit: "s", measured, target: 1.5 };
}

async function failover(): Promise<Row> {
  const [redis, postgres] = await Promise.all([startRedis(), startPostgres()]);
  const layout = { database: postgres.url, redis: redis.url, flags: ["--no-rate-limits"] };
  const site = await deploy({ ...layout, processes: 2 });
  const measured: number[] = [];
  // Always the same: it is new each lap, and new matches go to the process with the fewest.
  const [victim] = site.members;
  for (let lap = 0; lap < LAPS; lap++) {
    measured.push(await secondsToPlayOn(site.url, () => victim.end("SIGKILL")));
    await victim.start();
  }
  await Promise.all([site, redis, postgres].map((each) => each.remove()));
  const work = `From SIGKILL on one of two processes until ${MATCHES} matches have played on`;
  return { work, unit: "s", measured, target: 2.5 };
}

const rows = [await restart(), await failover()];
console.log([TABLE_HEAD, ...rows.map(markdownOf)].join("\n"));
process.exit(rows.some(isMissed) ? 1 : 0);
