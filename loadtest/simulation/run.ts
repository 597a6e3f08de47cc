import { sleep } from "../../match/services.ts";
import type { MatchRecord } from "../../match/stored.ts";
import type { Game } from "../../rooms/game.ts";
import { hashData, seededRandom } from "../../rules/fairness.ts";
import { SEMANTICS, type Step } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { check, type StoredMatch, type Transcript } from "../faults/checker.ts";
import { LEASE_MS, SharedDatabase } from "./database.ts";
import { GAMES } from "./games.ts";
import { play, type Network } from "./player.ts";
import { SimulatedProcess, type Counts, type World } from "./process.ts";
import { pictureOf, type Sighting } from "./table.ts";
import { VirtualTime } from "./time.ts";

const PROCESSES = 3;
const TABLES = 4;
/** Few, so that several processes rate the same people at once. */
const PEOPLE = 6;
/** After the last fault, every match must end within this. */
const SETTLE_MS = 300_000;

export interface SimulationPlan {
  seed: string;
  faults: number;
  /** Breaks one safeguard, to show that the checker notices. */
  sabotage?: "fence" | "repeat";
}

export interface SimulationReport extends Counts {
  findings: string[];
  matches: number;
  moves: number;
  /** Of all that was stored and told. The same seed gives the same digest. */
  digest: string;
}

/** Plays matches on several processes through faults, on virtual time, and judges the result. */
export async function simulate({
  seed,
  faults,
  sabotage,
}: SimulationPlan): Promise<SimulationReport> {
  const time = new VirtualTime();
  const random = seededRandom("simulation", seed);
  const database = new SharedDatabase(time, sabotage !== "fence");
  const counts = { takeovers: 0, fenced: 0, wakes: 0, racedSleep: 0, racedWake: 0 };
  const world: World = { time, random, database, sightings: new Map(), counts };
  let starts = 0;
  const start = (): SimulatedProcess => new SimulatedProcess(world, `process-${starts++}`);
  const processes = Array.from({ length: PROCESSES }, start);
  const network: Network = { processes, repeats: 0, sendsIds: sabotage !== "repeat", moves: 0 };
  const transcripts: Transcript[] = [];
  let striking = true;
  let busyTables = TABLES;

  async function keepTableBusy(table: number): Promise<void> {
    for (let count = 0; striking; count++) {
      await sleep(time, 100);
      const process = random.pick(processes);
      const game = GAMES[table % GAMES.length];
      const people = random.shuffle(Array.from({ length: PEOPLE }, (_, n) => `player-${n}`));
      const players = people.slice(0, game.rules.seats as number);
      const record = recordOf(game, `${table}-${count}`, time.date(), players[0], seed);
      const joins = players.map((player): Step => ({ type: "join", player, name: player }));
      if (!process.holdsLease) continue;
      const machine = new Machine(game.rules, record.header);
      process.open({ record, game, machine, steps: [...joins, { type: "start" }] });
      const room = process.rooms.get(record.id)!;
      while (!room.match.created && !room.stopped) await sleep(time, 100);
      // Nobody was told of it. If it was stored all the same, it plays out by its deadlines.
      if (!room.match.created) continue;
      const told = players.map((player) => ({ match: record.id, player, moves: [], outcomes: [] }));
      transcripts.push(...told);
      await Promise.all(told.map((transcript, seat) => play(world, network, transcript, seat)));
    }
    busyTables--;
  }

  const strikes: ((index: number) => void)[] = [
    (index) => {
      if (processes[index].dead) return;
      processes[index].crash();
      time.after(200 + random.int(2000), () => (processes[index] = start()));
    },
    (index) => processes[index].breakDatabase("unreachable", random.int(800)),
    (index) => processes[index].breakDatabase("answers lost", random.int(800)),
    (index) => processes[index].breakDatabase("unreachable", LEASE_MS + random.int(2000)),
    (index) => processes[index].freeze(random.int(2) * LEASE_MS + random.int(2000)),
    () => void network.repeats++,
  ];

  for (let table = 0; table < TABLES; table++) void keepTableBusy(table);
  for (let fault = 0; fault < faults; fault++) {
    await time.pass(random.int(2000));
    random.pick(strikes)(random.int(PROCESSES));
  }
  striking = false;
  for (let ms = 0; busyTables > 0 && ms < SETTLE_MS; ms += 1000) await time.pass(1000);

  const ledger = database.ledger();
  database.shutdown();
  const rules = Object.fromEntries(GAMES.map((game) => [game.name, game.rules]));
  const findings = [
    ...check(ledger, transcripts, rules),
    ...ledger.matches.flatMap((match) => checkShown(match, world.sightings.get(match.id) ?? [])),
  ];
  const moves = transcripts.reduce((sum, told) => sum + told.moves.length, 0);
  const digest = hashData([ledger, transcripts]);
  return { findings, matches: ledger.matches.length, moves, ...counts, digest };
}

function recordOf(game: Game, id: string, at: number, creator: string, seed: string): MatchRecord {
  return {
    id,
    createdAt: at,
    header: {
      game: game.name,
      version: 1,
      semantics: SEMANTICS,
      options: {},
      secret: hashData([seed, id]),
    },
    creator,
    creatorWatches: false,
    private: false,
    table: "",
    matchmakingKey: "",
    ratable: true,
    starts: "full",
  };
}

/** A replay must pass through every state that any room ever showed. */
function checkShown({ id, header, runs }: StoredMatch, sightings: Sighting[]): string[] {
  const machine = new Machine(GAMES.find(({ name }) => name === header.game)!.rules, header);
  const pictures = [pictureOf(machine)];
  try {
    for (const entry of runs.flatMap(({ entries }) => entries)) {
      const early = entry.type === "timeout" && entry.at! < machine.state.wait!.dueAt!;
      if (early) return [`${header.game} ${id}: a deadline passed twice, or before its time`];
      machine.replay([entry]);
      pictures.push(pictureOf(machine));
    }
  } catch {
    // The checker has reported a journal that does not play.
  }
  const wrong = sightings.find(({ entries, picture }) => pictures[entries] !== picture);
  if (!wrong) return [];
  return [
    `${header.game} ${id}: what was shown after ${wrong.entries} entries is not in its replay`,
  ];
}
