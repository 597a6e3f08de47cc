import { accessSync, constants, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname } from "node:path";
import { z } from "zod";
import type { Level } from "../rules/journal.ts";
import { printable } from "../rules/text/printable.ts";
import { Refusal } from "../rules/text/refusal.ts";
import { findCapacity, type Step } from "./capacity.ts";
import { figure } from "../tools/report/figures.ts";
import { pageOf } from "./page.tsx";
import { fixturesOf, type Fixture, type Plan } from "./plan.ts";
import { reportOf, textOf, type Measurement, type Thresholds } from "./report.ts";
import { Swarm, type Moment } from "./swarm.ts";
import { causeOf } from "./table.ts";

const JOINS_PER_SECOND = 200;
const PLAYERS_PER_WORKER = 200;
const MAX_DEFAULT_WORKERS = 16;
const REACH_MS = 5000;
const TURN_TARGET_MS = 100;
/** An input waits for its tick, and then for the next patch. */
const REAL_TIME_TARGET_MS = 250;
const EXIT_FAILED = 2;
/** Without a terminal, progress is a line for this many seconds. */
const LOG_EVERY = 5;

const gamesShape = z.array(z.object({ name: z.string() }));

export interface LoadtestFlags extends Thresholds {
  url: string;
  game: string[];
  matches: number;
  seconds: number;
  ramp?: number;
  players?: number;
  options?: Record<string, unknown>;
  think?: number;
  level: Level;
  churn?: number;
  rated?: boolean;
  workers?: number;
  findCapacity?: boolean;
  maxMatches: number;
  json?: boolean;
  html?: string;
}

export async function loadtest(flags: LoadtestFlags): Promise<void> {
  const { url, options, players, level, rated = false } = flags;
  const [games, thinkMs, churnSeconds] = [flags.game, flags.think, flags.churn];
  const plan: Plan = { url, games, options, players, thinkMs, level, churnSeconds, rated };
  if (flags.findCapacity && flags.matches > flags.maxMatches) {
    throw new Refusal(
      `The search starts at --matches ${flags.matches}, which is over --max-matches ${flags.maxMatches}. Lower the first or raise the second.`,
    );
  }
  if (flags.html !== undefined) writePage(flags.html);
  const fixtures = await fixturesOf(plan);
  await checkServer(url, fixtures);

  const report = reportOf(await run(plan, fixtures, flags), flags);
  console.log(flags.json ? JSON.stringify(report) : textOf(report));
  if (flags.html !== undefined) writePage(flags.html, pageOf(report));
  if (!report.passed) process.exitCode = EXIT_FAILED;
}

async function run(plan: Plan, fixtures: Fixture[], flags: LoadtestFlags): Promise<Measurement> {
  const { matches, seconds } = flags;
  const seats = fixtures.reduce((sum, { players }) => sum + players, 0) / fixtures.length;
  const maxMatches = flags.findCapacity ? flags.maxMatches : matches;
  const spareCores = Math.max(1, availableParallelism() - 1);
  const wanted = Math.ceil((seats * maxMatches) / PLAYERS_PER_WORKER);
  const workers = flags.workers ?? Math.min(wanted, spareCores, MAX_DEFAULT_WORKERS);
  const rampSeconds = (count: number): number => flags.ramp ?? (count * seats) / JOINS_PER_SECOND;

  const startedAt = new Date();
  const swarm = await Swarm.start(plan, workers);
  const about = { url: plan.url, startedAt, fixtures, matches, workers, swarm };
  const say = flags.json ? () => {} : showProgress;
  swarm.onMoment = (moment) => {
    if (process.stderr.isTTY || swarm.timeline.length % LOG_EVERY === 0) say(momentLine(moment));
  };
  process.once("SIGINT", () => (swarm.interrupted = true));
  try {
    if (!flags.findCapacity) {
      await swarm.run(rampSeconds(matches), matches);
      const stretch = await swarm.run(seconds);
      await swarm.finish(stretch.tally);
      return { ...about, stretch };
    }
    const realTime = fixtures.some(({ thinkMs }) => thinkMs === undefined);
    const found = await findCapacity(swarm, {
      matches,
      maxMatches,
      seconds,
      targetP99Ms: flags.maxP99 ?? (realTime ? REAL_TIME_TARGET_MS : TURN_TARGET_MS),
      maxErrors: flags.maxErrors ?? 0,
      rampSeconds,
      onStep: (step) => say(stepLine(step), true),
    });
    await swarm.finish();
    return { ...about, ...found };
  } finally {
    swarm.stop();
    say("");
  }
}

async function checkServer(url: string, fixtures: Fixture[]): Promise<void> {
  const signal = AbortSignal.timeout(REACH_MS);
  const response = await fetch(new URL("api/games", url), { signal }).catch((error: unknown) => {
    const cause = signal.aborted ? `no answer in ${REACH_MS / 1000} s` : causeOf(error);
    throw new Refusal(`Cannot reach ${url} (${cause}). Is the server running, and is --url right?`);
  });
  if (response.status === 429) {
    throw new Refusal(
      "The server is limiting this address's rate. Start it with --no-rate-limits.",
    );
  }
  const { data } = gamesShape.safeParse(await response.json().catch(() => {}));
  if (!data)
    throw new Refusal(`${url} answers (${response.status}), but not as a Roomwright server.`);
  const names = data.map(({ name }) => name);
  const missing = fixtures.find(({ game }) => !names.includes(game.name));
  if (missing) {
    throw new Refusal(
      `The server has no game "${missing.game.name}". It has: ${names.join(", ")}.`,
    );
  }
}

/** Without a page, only checks that one could be written, so that no run is wasted. */
function writePage(file: string, page?: string): void {
  try {
    if (page === undefined) accessSync(dirname(file), constants.W_OK);
    else writeFileSync(file, page);
  } catch (error) {
    throw new Refusal(`Cannot write ${file} (${(error as NodeJS.ErrnoException).code}).`);
  }
}

function loadLine({ players, movesPerSecond, p50, p99, errors }: Step | Moment): string {
  const times = `p50 ${figure(p50)} ms, p99 ${figure(p99)} ms`;
  return `${figure(players)} players, ${figure(movesPerSecond)} moves/s, ${times}, ${errors} errors`;
}

function momentLine(moment: Moment): string {
  return `${Math.round(moment.seconds)} s: ${loadLine(moment)}`;
}

function stepLine(step: Step): string {
  return `${step.failure ? "Failed" : "Held"}: ${loadLine(step)}`;
}

/** On a terminal, each line replaces the last unless that was kept. */
function showProgress(line: string, keep = false): void {
  const { stderr } = process;
  if (stderr.isTTY)
    stderr.write(`\r\x1b[K${printable(line).slice(0, stderr.columns - 1)}${keep ? "\n" : ""}`);
  else if (line !== "") stderr.write(`${printable(line)}\n`);
}
