import { printable } from "../rules/text/printable.ts";
import type { Capacity } from "./capacity.ts";
import { byteSize, figure } from "../tools/report/figures.ts";
import type { Finding } from "../tools/report/page.tsx";
import type { Fixture } from "./plan.ts";
import type { Moment, Stretch, Swarm } from "./swarm.ts";
import type { Percentiles } from "./tally.ts";
import { describeGenerator, generatorOf, type Generator } from "./verdict.ts";

/** Evenly spaced on the plot, whose axis is the number of nines. */
const CURVE = Array.from({ length: 29 }, (_, index) => 100 - 50 * 10 ** (-index / 10));

export interface Thresholds {
  maxP99?: number;
  maxErrors?: number;
  minMoves?: number;
  minPlayers?: number;
}

interface Check {
  flag: string;
  limit: number;
  value: number;
  passed: boolean;
}

/** What `--json` prints. Counts cover the whole run; rates and latencies leave out the ramp. */
export interface Report {
  url: string;
  startedAt: string;
  games: { name: string; players: number; thinkMs?: number }[];
  matches: number;
  /** Connected, on average. */
  players: number;
  seconds: number;
  interrupted: boolean;
  moves: number;
  movesPerSecond: number;
  /** Refused because the match changed while they were on their way. They are not errors. */
  overtaken: number;
  errors: number;
  errorsByCause: Record<string, number>;
  joins: number;
  matchesFinished: number;
  bytes: { received: number; sent: number; receivedPerPlayerPerSecond: number };
  latencyMs: Percentiles;
  joinMs: Percentiles;
  pingMs: Percentiles;
  generator: Generator & { workers: number };
  capacity?: Capacity;
  thresholds: Check[];
  passed: boolean;
  latencyCurve: { percentile: number; ms: number }[];
  timeline: Moment[];
}

export interface Measurement {
  url: string;
  startedAt: Date;
  fixtures: Fixture[];
  matches: number;
  workers: number;
  swarm: Swarm;
  /** The part at full load. */
  stretch: Stretch;
  capacity?: Capacity;
}

export function reportOf(measurement: Measurement, thresholds: Thresholds): Report {
  const { swarm, stretch, capacity } = measurement;
  const { tally, seconds, players } = stretch;
  const { counts, errors, errorCount } = swarm.total;
  const latencyMs = tally.percentiles("latency");
  const movesPerSecond = Number((tally.counts.moves / seconds).toFixed(1));
  const held = capacity?.players ?? Math.round(players);
  // A search goes past the limit on purpose, so it is judged by the load that held.
  const checks = [
    check("--max-p99", thresholds.maxP99, latencyMs.p99),
    check("--max-errors", thresholds.maxErrors, capacity ? tally.errorCount : errorCount),
    check("--min-moves", thresholds.minMoves, movesPerSecond),
    check("--min-players", thresholds.minPlayers, held),
  ].flat();
  return {
    url: measurement.url,
    startedAt: measurement.startedAt.toISOString(),
    games: measurement.fixtures.map(({ game, ...rest }) => ({ name: game.name, ...rest })),
    matches: capacity?.matches ?? measurement.matches,
    players: held,
    seconds: Number(seconds.toFixed(2)),
    interrupted: swarm.interrupted,
    moves: counts.moves,
    movesPerSecond,
    overtaken: counts.overtaken,
    errors: errorCount,
    errorsByCause: Object.fromEntries([...errors].sort((a, b) => b[1] - a[1])),
    joins: counts.joins,
    matchesFinished: counts.finished,
    bytes: {
      received: counts.bytesIn,
      sent: counts.bytesOut,
      receivedPerPlayerPerSecond: Math.round(tally.counts.bytesIn / seconds / (players || 1)),
    },
    latencyMs,
    joinMs: swarm.total.percentiles("join"),
    pingMs: tally.percentiles("ping"),
    generator: { workers: measurement.workers, ...generatorOf(stretch) },
    capacity,
    thresholds: checks,
    passed: counts.moves > 0 && capacity?.matches !== 0 && checks.every(({ passed }) => passed),
    latencyCurve: CURVE.map((percentile) => ({
      percentile: Number(percentile.toFixed(3)),
      ms: tally.percentile("latency", percentile),
    })),
    timeline: swarm.timeline,
  };
}

function check(flag: string, limit: number | undefined, value: number): Check[] {
  if (limit === undefined) return [];
  return [
    { flag, limit, value, passed: flag.startsWith("--max") ? value <= limit : value >= limit },
  ];
}

export function titleOf({ games, matches, players, seconds }: Report): string {
  const names = games.map(({ name }) => name).join(", ");
  return `${names}: ${plural(matches, "match", "matches")}, ${plural(players, "player", "players")}, ${figure(seconds)} s`;
}

function plural(count: number, one: string, many: string): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

/** Labelled counts, for the table and the page. */
export function countsOf(report: Report): [label: string, value: string, remark: string][] {
  const { bytes, overtaken } = report;
  return [
    ["Moves", figure(report.moves), `${figure(report.movesPerSecond)} a second`],
    [
      "Errors",
      figure(report.errors),
      overtaken > 0 ? `besides ${plural(overtaken, "move", "moves")} overtaken` : "",
    ],
    [
      "Joins",
      figure(report.joins),
      `${plural(report.matchesFinished, "match", "matches")} finished`,
    ],
    [
      "Received",
      byteSize(bytes.received),
      `${byteSize(bytes.receivedPerPlayerPerSecond)}/s a player`,
    ],
    ["Sent", byteSize(bytes.sent), ""],
  ];
}

/** With its heading. */
export function timingsOf({ latencyMs, joinMs, pingMs }: Report): string[][] {
  const row = (label: string, times: Percentiles): string[] => [
    label,
    ...Object.values(times).map(figure),
  ];
  const heading = ["Milliseconds", "p50", "p90", "p99", "p99.9", "max"];
  return [heading, row("Move", latencyMs), row("Join", joinMs), row("Ping", pingMs)];
}

/** What the reader should conclude. */
export function findingsOf(report: Report): Finding[] {
  const { capacity, generator } = report;
  const findings: Finding[] = [];
  const add = (tone: Finding["tone"], text: string): void => void findings.push({ tone, text });
  if (report.interrupted) add("warning", "The run was interrupted.");
  if (report.moves === 0) add("bad", "No move was played.");
  if (capacity) {
    const { players, matches, gaveWay } = capacity;
    const target = `p99 within ${figure(capacity.targetP99Ms)} ms`;
    const load = `${plural(players, "player", "players")} in ${plural(matches, "match", "matches")}`;
    if (matches === 0) add("bad", `No load kept ${target}.`);
    else add("good", `The server held ${load} with ${target}.`);
    if (gaveWay) add("warning", `What gave way: ${gaveWay.detail}`);
    else if (!report.interrupted) add("warning", "Nothing gave way. Raise --max-matches to go on.");
  }
  if (generator.limiting && capacity?.gaveWay?.part !== "generator") {
    add(
      "warning",
      `The generator, not the server, is the limit: ${describeGenerator(generator)}. Give it more --workers, or a machine of its own.`,
    );
  }
  for (const { flag, limit, value, passed } of report.thresholds) {
    add(
      passed ? "good" : "bad",
      `${passed ? "Met" : "Missed"} ${flag} ${limit}, with ${figure(value)}.`,
    );
  }
  return findings;
}

export function textOf(report: Report): string {
  const causes = Object.entries(report.errorsByCause).map(
    ([cause, count]) => `${figure(count).padStart(9)} × ${cause}`,
  );
  const blocks = [
    [titleOf(report)],
    countsOf(report).map(
      ([label, value, remark]) => `${label.padEnd(12)}${value.padStart(9)}  ${remark}`,
    ),
    timingsOf(report).map(
      ([label, ...cells]) => label.padEnd(12) + cells.map((cell) => cell.padStart(9)).join(""),
    ),
    causes,
    findingsOf(report).map(({ text }) => text),
  ];
  // Causes quote the server.
  const lines = (block: string[]): string =>
    block.map((line) => printable(line.trimEnd())).join("\n");
  return blocks
    .filter((block) => block.length > 0)
    .map(lines)
    .join("\n\n");
}
