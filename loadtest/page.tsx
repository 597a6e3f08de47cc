import type { Capacity } from "./capacity.ts";
import { figure } from "../tools/report/figures.ts";
import { reportPage, tableOf } from "../tools/report/page.tsx";
import { plotOf, type Line, type Plot } from "../tools/report/plot.tsx";
import { countsOf, findingsOf, timingsOf, titleOf, type Report } from "./report.ts";
import type { Moment } from "./swarm.ts";

/** The report as one file, with no script and nothing fetched. */
export function pageOf(report: Report): string {
  const { capacity, generator, latencyMs } = report;
  const latency = ["Move, p99", `${figure(latencyMs.p99)} ms`, `p50 ${figure(latencyMs.p50)} ms`];
  const causes = Object.entries(report.errorsByCause).map(([cause, n]) => [cause, figure(n)]);
  const games = report.games.map(
    ({ name, players, thinkMs }) =>
      `${name} for ${players}, ${thinkMs === undefined ? "an input a tick" : `thinking ${figure(thinkMs)} ms`}`,
  );
  return reportPage({
    kind: "Roomwright load test",
    title: titleOf(report),
    subtitle: `${report.url} · ${report.startedAt.slice(0, 16).replace("T", " ")} UTC`,
    findings: findingsOf(report),
    tiles: [latency, ...countsOf(report)],
    body: [
      <div class="plots">{plotsOf(report).map(plotOf)}</div>,
      causes.length > 0 && tableOf([["Cause of error", "Count"], ...causes]),
      capacity && tableOf(stepsOf(capacity)),
      tableOf(timingsOf(report)),
    ],
    footer: `Played: ${games.join("; ")}. A move is timed from when it was due. Worker processes:
${generator.workers}, the busiest at work ${Math.round(100 * generator.busy)}% of the time.`,
  });
}

function stepsOf({ steps }: Capacity): string[][] {
  const rows = steps.map(({ players, movesPerSecond, p50, p99, errors, failure }) => [
    ...[players, movesPerSecond, p50, p99, errors].map(figure),
    failure ? "failed" : "held",
  ]);
  return [["Players", "Moves/s", "p50, ms", "p99, ms", "Errors", "Result"], ...rows];
}

function plotsOf({ timeline, latencyCurve, capacity, errors }: Report): Plot[] {
  const across = "seconds since the start";
  const line = (name: string, tone: Line["tone"], key: keyof Moment, moments = timeline): Line => ({
    name,
    tone,
    points: moments.map((moment) => [moment.seconds, moment[key]]),
  });
  const timed = timeline.filter(({ p99 }) => p99 > 0);
  const nines = (percentile: number): number => -Math.log10(1 - percentile / 100);
  const curve = latencyCurve.map(({ percentile, ms }): [number, number] => [nines(percentile), ms]);
  const plots: Plot[] = [
    {
      title: "Latency, ms",
      across,
      lines: [
        line("p50", "main", "p50", timed),
        line("p99", "high", "p99", timed),
        line("the generator's lag, p99", "faint", "generatorLagP99", timed),
      ],
    },
    {
      title: "Latency at full load, ms",
      across: "percentile",
      xTicks: [50, 90, 99, 99.9].map((percentile) => [nines(percentile), `p${percentile}`]),
      lines: [{ name: "latency", tone: "main", points: curve }],
    },
    { title: "Moves a second", across, lines: [line("moves", "main", "movesPerSecond")] },
    { title: "Players connected", across, lines: [line("players", "main", "players")] },
  ];
  if (errors > 0) plots.push({ title: "Errors", across, lines: [line("errors", "bad", "errors")] });
  return capacity?.steps.length ? [capacityPlot(capacity), ...plots] : plots;
}

function capacityPlot({ steps, targetP99Ms }: Capacity): Plot {
  const sorted = steps.toSorted((a, b) => a.players - b.players);
  const ends = [0, sorted.at(-1)!.players];
  return {
    title: "Latency by load, ms",
    across: "players",
    dots: true,
    lines: [
      { name: "p50", tone: "main", points: sorted.map(({ players, p50 }) => [players, p50]) },
      { name: "p99", tone: "high", points: sorted.map(({ players, p99 }) => [players, p99]) },
      { name: "target", tone: "faint", points: ends.map((players) => [players, targetP99Ms]) },
    ],
  };
}
