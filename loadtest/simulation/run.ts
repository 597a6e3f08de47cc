import { sleep } from "../../match/services.ts";
import type { Game } from "../../match/game.ts";
import { isRealTime } from "../../rules/contract.ts";
import { hashData, seededRandom } from "../../rules/fairness.ts";
import { check } from "../faults/checker.ts";
import { gameIn, gamesIn, machineFor } from "./builds.ts";
import { checkLife } from "./checks.ts";
import { SharedDatabase, type Sabotage } from "./database.ts";
import { faultsOf } from "./faults.ts";
import { send, type Network } from "./network.ts";
import { Person } from "./player.ts";
import { SimulatedProcess } from "./process.ts";
import { playOverHttp } from "./program.ts";
import { VirtualTime } from "./time.ts";
import { noCounts, type Counts, type World } from "./world.ts";

const PROCESSES = 3;
/** Few, so that several processes rate the same people at once. */
const PEOPLE = 6;
/** After the last fault, every match must end within this. */
const SETTLE_MS = 600_000;

export interface SimulationPlan {
  seed: string;
  faults: number;
  /** Breaks one safeguard, to show that the checker notices. */
  sabotage?: Sabotage;
}

interface SimulationReport {
  findings: string[];
  counts: Counts;
  /** Of all that was stored and told. The same seed gives the same digest. */
  digest: string;
}

/** Plays matches on several processes through faults, on virtual time, and judges the result. */
export async function simulate(plan: SimulationPlan): Promise<SimulationReport> {
  const { seed, faults, sabotage } = plan;
  const time = new VirtualTime();
  const random = seededRandom("simulation", seed);
  const database = new SharedDatabase(time, sabotage);
  const world: World = {
    seed,
    sabotage,
    time,
    random,
    database,
    deployed: 0,
    storeAwayUntil: 0,
    redisAwayUntil: 0,
    outages: [],
    witnessed: new Map(),
    findings: [],
    counts: noCounts(),
  };
  let starts = 0;
  const start = (): SimulatedProcess => new SimulatedProcess(world, `p${starts++}`);
  const processes = Array.from({ length: PROCESSES }, start);
  const network: Network = { world, processes, repeats: 0, serial: 0 };
  const strike = faultsOf(network, start);
  let isStriking = true;
  let busyTables = gamesIn(0).length;

  for (const game of gamesIn(0)) {
    void keepTableBusy(network, game, () => isStriking).then(() => busyTables--);
  }
  for (let fault = 0; fault < faults; fault++) {
    await time.pass(random.int(3000));
    strike();
  }
  isStriking = false;
  for (let ms = 0; (busyTables > 0 || database.countOpen() > 0) && ms < SETTLE_MS; ms += 1000)
    await time.pass(1000);

  const ledger = database.ledger();
  const transcripts = [...world.witnessed.values()].flatMap((seen) => seen.transcripts);
  const findings = [...world.findings, ...check(ledger, transcripts, machineFor)];
  for (const match of ledger.matches) {
    for (const finding of checkLife(world, match))
      findings.push(`${match.header.game} ${match.id}: ${finding}`);
  }
  database.shutdown();
  const counts = { ...world.counts, matches: ledger.matches.length };
  return { findings, counts, digest: hashData([ledger, transcripts]) };
}

/** One group after another opens a lobby, plays, and goes on to any rematch that it agrees on. */
async function keepTableBusy(network: Network, game: Game, goesOn: () => boolean): Promise<void> {
  const { world, processes } = network;
  const { time, random, database } = world;
  while (goesOn()) {
    await sleep(time, 100);
    const everyone = Array.from({ length: PEOPLE }, (_, n) => ({
      id: `player-${n}`,
      name: `P${n}`,
    }));
    const [watcher, ...others] = random.shuffle(everyone);
    // Now and then a seat is left for a bot.
    const players = others.slice(0, (game.rules.seats as number) - Number(random.int(8) === 0));
    const program = isRealTime(game.rules) ? undefined : players[random.int(2 * players.length)];
    const process = random.pick(processes);
    const wanted = {
      game: gameIn(process.build, game.name),
      creator: players[0].id,
      private: random.int(4) === 0,
    };
    let id = await send(world, process, () => process.create(wanted).catch(() => undefined));
    for (; id !== undefined; id = goesOn() ? database.rematchOf(id) : undefined) {
      const match = id;
      const visits = players.map(async (player, place) => {
        await sleep(time, place * random.int(2000));
        if (player === program) await playOverHttp(network, match, player);
        else await new Person(network, match, player).visit();
      });
      if (random.int(4) === 0) visits.push(new Person(network, match, watcher, true).visit());
      await Promise.all(visits);
    }
  }
}
