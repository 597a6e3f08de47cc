import { setTimeout as sleep } from "node:timers/promises";
import * as builtIn from "../../games/index.ts";
import type { Game } from "../../match/game.ts";
import { seededRandom } from "../../rules/fairness.ts";
import type { Random } from "../../rules/random.ts";
import { LEASE_MS } from "../../store/postgres/lease.ts";
import { fixturesOf, type Plan } from "../plan.ts";
import { newRecorder } from "../player.ts";
import { Table, type Hall } from "../table.ts";
import { emptySample } from "../tally.ts";
import { check, readLedger, replayerOf, type Ledger, type Transcript } from "./checker.ts";
import { deploy, type Deployment, type LogLine } from "./deployment.ts";
import { ask, startPostgres, startRedis, type Service } from "./services.ts";
import { witness } from "./witness.ts";

const KINDS = ["kill", "pause", "drop", "redis", "postgres"] as const;
const PROCESSES = 3;
const PLAYERS = 2;
const AT_ONCE = 2;
/** Each fault waits for this many moves a table since the last began, so that it strikes live play. */
const MOVES_BETWEEN = 6;
const PATIENCE_MS = 90_000;
const LONGEST_MS = 3000;
const THINK_MS = 150;
/** Players then resign, so that results and ratings are written often. */
const MATCH_MS = 25_000;

interface FaultSettings {
  seed: string;
  faults: number;
  tablesPerGame: number;
  /** The most that an outage lasts, and a pause beyond what ends a lease. */
  longestMs?: number;
  /** Breaks the database so that a takeover fences nobody out, to show that the checker notices. */
  sabotage?: boolean;
  say?(line: string): void;
}

export interface FaultReport {
  findings: string[];
  matches: number;
  ratedMatches: number;
  moves: number;
  takeovers: number;
  fenced: number;
  ledger: Ledger;
  transcripts: Transcript[];
}

interface Fault {
  /** Two faults of one target never overlap. */
  target: string;
  title: string;
  strike(): Promise<void>;
}

/** The seed fixes the faults, their targets and their lengths, but not how processes interleave. */
export async function runFaults(settings: FaultSettings): Promise<FaultReport> {
  const games = Object.values(builtIn) as Game[];
  const [redis, postgres] = await Promise.all([startRedis(), startPostgres()]);
  const places = { database: postgres.url, redis: redis.url };
  const site = await deploy({ ...places, processes: PROCESSES, flags: ["--no-rate-limits"] });
  const transcripts: Transcript[] = [];
  const moves = (): number => transcripts.reduce((sum, each) => sum + each.moves.length, 0);
  let tables: Table[] = [];
  try {
    if (settings.sabotage) await freezeEpochs(postgres.url);
    tables = await openTables(site.url, games, settings.tablesPerGame, transcripts);
    const stalls: string[] = [];
    if (!(await soon(() => transcripts.length >= PLAYERS * tables.length))) {
      throw new Error("play never began");
    }

    const underWay = new Map<string, Promise<unknown>>();
    let before = 0;
    for (const [i, fault] of schedule(settings, site, redis, postgres).entries()) {
      await underWay.get(fault.target);
      while (underWay.size >= AT_ONCE) await Promise.race(underWay.values());
      if (!(await soon(() => moves() >= before + MOVES_BETWEEN * tables.length))) {
        stalls.push(`play did not resume before fault ${i + 1}`);
        break;
      }
      before = moves();
      settings.say?.(`${i + 1}. ${fault.title} (${before} moves so far)`);
      underWay.set(
        fault.target,
        fault.strike().then(() => underWay.delete(fault.target)),
      );
    }
    await Promise.all(underWay.values());
    for (const table of tables) table.close();
    const playing = Promise.all(tables.map(({ done }) => done));
    await Promise.race([playing, sleep(PATIENCE_MS, undefined, { ref: false })]);

    const ledger = await readLedger(postgres.url);
    const played = ledger.matches.filter(({ id }) => transcripts.some(({ match }) => match === id));
    return {
      findings: [
        ...stalls,
        ...check(ledger, transcripts, replayerOf(games)),
        ...crashesIn(site.logs),
      ],
      matches: played.length,
      ratedMatches: played.filter(({ rated }) => rated).length,
      moves: moves(),
      takeovers: site.logs.reduce((sum, line) => sum + (line.matches ?? 0), 0),
      fenced: site.logs.filter(({ msg }) => msg.startsWith("fenced")).length,
      ledger,
      transcripts,
    };
  } finally {
    for (const table of tables) table.abandon();
    await site.remove();
    await Promise.all([redis.remove(), postgres.remove()]);
  }
}

/** The load test's own tables, whose players add what they are told to `transcripts`. */
async function openTables(
  url: string,
  games: Game[],
  perGame: number,
  transcripts: Transcript[],
): Promise<Table[]> {
  const names = games.map(({ name }) => name);
  const plan: Plan = {
    url,
    games: names,
    players: PLAYERS,
    thinkMs: THINK_MS,
    level: "easy",
    rated: true,
  };
  const hall: Hall = {
    plan,
    // Errors are expected here, and nothing is timed.
    recorder: newRecorder(emptySample()),
    rateLimited: () => {},
    matchMs: MATCH_MS,
    witness: (match, index) => witness(match, index === 0, (told) => transcripts.push(told)),
  };
  const fixtures = await fixturesOf(plan);
  return fixtures.flatMap((fixture) =>
    Array.from({ length: perGame }, () => new Table(hall, fixture)),
  );
}

/** Each five faults have one of every kind. */
function schedule(
  settings: FaultSettings,
  site: Deployment,
  redis: Service,
  postgres: Service,
): Fault[] {
  const random: Random = seededRandom(settings.seed, "faults");
  const kinds: (typeof KINDS)[number][] = [];
  while (kinds.length < settings.faults) kinds.push(...random.shuffle([...KINDS]));
  return kinds.slice(0, settings.faults).map((kind): Fault => {
    const number = random.int(PROCESSES);
    const member = site.members[number];
    const name = `process ${number + 1}`;
    const ms = random.int(settings.longestMs ?? LONGEST_MS);
    const outage = (
      target: string,
      end: () => Promise<unknown>,
      start: () => Promise<void>,
    ): Fault => ({
      target,
      title: `kill ${target} for ${ms} ms`,
      strike: () =>
        end()
          .then(() => sleep(ms))
          .then(start),
    });
    switch (kind) {
      case "kill":
        return outage(name, () => member.end("SIGKILL"), member.start);
      case "redis":
        return outage("Redis", redis.crash, redis.start);
      case "postgres":
        return outage("PostgreSQL", postgres.crash, postgres.start);
      case "drop":
        return {
          target: "sockets",
          title: "drop every socket",
          strike: async () => void site.relay.drop(),
        };
      case "pause":
        return {
          target: name,
          title: `pause ${name} for ${LEASE_MS + 2000 + ms} ms`,
          async strike() {
            member.signal("SIGSTOP");
            await sleep(LEASE_MS + 2000 + ms);
            member.signal("SIGCONT");
          },
        };
    }
  });
}

/** The product has no way to switch fencing off. With this trigger, no claim raises an epoch. */
async function freezeEpochs(database: string): Promise<void> {
  await ask(
    database,
    `CREATE FUNCTION freeze_epoch() RETURNS trigger LANGUAGE plpgsql
       AS 'BEGIN NEW.epoch := OLD.epoch; RETURN NEW; END';
     CREATE TRIGGER freeze_epoch BEFORE UPDATE OF epoch ON open_matches
       FOR EACH ROW EXECUTE FUNCTION freeze_epoch()`,
  );
}

/** Whatever is not a line of the log proper is a crash's trace, or a report of one. */
function crashesIn(logs: LogLine[]): string[] {
  const bad = logs.filter(({ level, msg }) => level === undefined || msg === "unhandled rejection");
  return bad.map((line) => `a process logged ${JSON.stringify(line)}`);
}

async function soon(condition: () => boolean): Promise<boolean> {
  const deadline = performance.now() + PATIENCE_MS;
  while (!condition() && performance.now() < deadline) await sleep(50);
  return condition();
}
