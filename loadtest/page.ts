import { markup } from "../server/admin/html.ts";
import type { Capacity } from "./capacity.ts";
import { figure } from "./figures.ts";
import { plotOf, type Line, type Plot } from "./plot.ts";
import { countsOf, findingsOf, timingsOf, titleOf, type Report } from "./report.ts";
import type { Moment } from "./swarm.ts";

// The site's colours, repeated because the page must stand alone as one file.
const STYLE = `
:root { color-scheme: light dark; --bg: #f2f3ea; --surface: #fdfdf8; --text: #14231f;
  --muted: #52615a; --line: #cfd5c4; --main: #0d6654; --high: #a86400; --good: #17692f; --bad: #b3261e }
@media (prefers-color-scheme: dark) { :root { --bg: #0e1817; --surface: #162422; --text: #edf1e6;
  --muted: #a2b3ab; --line: #2e4440; --main: #6fd3bc; --high: #ffc94d; --good: #76d894; --bad: #ff9485 } }
* { box-sizing: border-box; margin: 0 }
body { background: var(--bg); color: var(--text); font: 1rem/1.45 system-ui, sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
main { max-width: 72rem; margin: auto; padding: 2rem 1rem; display: grid; gap: 1rem; grid-template-columns: minmax(0, 1fr) }
h1 { font-size: clamp(1.4rem, 4vw, 2.1rem); line-height: 1.15; letter-spacing: -0.02em; margin: 0.2rem 0 0.4rem }
h2 { font-size: 1rem }
header p, footer, dt, dd + dd, th, .across { color: var(--muted) }
footer, dt, dd + dd, .across, figcaption span { font-size: 0.85rem }
.main { --tone: var(--main) } .high, .warning { --tone: var(--high) } .faint { --tone: var(--muted) }
.good { --tone: var(--good) } .bad { --tone: var(--bad) }
figure, section, dl div, .finding { background: var(--surface); border: 1px solid var(--line);
  border-radius: 12px; padding: 0.9rem 1.1rem }
.finding { border-left: 5px solid var(--tone); padding-block: 0.6rem }
dl { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)) }
dt + dd { font-size: 1.6rem; font-weight: 700; letter-spacing: -0.02em }
.plots { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)) }
figcaption { display: flex; flex-wrap: wrap; gap: 0.2rem 1rem; align-items: baseline }
figcaption h2 { margin-right: auto }
figcaption span::before { content: ""; display: inline-block; width: 1rem; margin-right: 0.35rem;
  border-top: 3px solid var(--tone); vertical-align: middle }
figcaption .faint::before { border-top: 2px dashed var(--tone) }
.plot { padding: 1.2rem 1rem 1.7rem 3rem }
svg { display: block; width: 100%; height: 11rem; overflow: visible }
svg svg { height: 100% }
line { stroke: var(--line) }
text { fill: var(--muted); font-size: 0.75rem; text-anchor: middle }
text.y { text-anchor: end; dominant-baseline: middle }
polyline { fill: none; stroke: var(--tone); stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke }
polyline.faint { stroke-width: 1.25; stroke-dasharray: 4 3 }
circle { fill: var(--tone) }
.across { text-align: center }
section { overflow-x: auto }
table { width: 100%; border-collapse: collapse }
th, td { padding: 0.35rem 0 0.35rem 0.8rem; text-align: right; white-space: nowrap; font-weight: 400 }
th:first-child, td:first-child { padding-left: 0; text-align: left; white-space: normal; overflow-wrap: normal }
td { border-top: 1px solid var(--line) }
@media (max-width: 30rem) { section { padding-inline: 0.7rem } table { font-size: 0.78rem } th, td { padding-left: 0.35rem } }`;

/** The report as one file, with no script and nothing fetched. */
export function pageOf(report: Report): string {
  const { capacity, generator, latencyMs } = report;
  const title = escapeHtml(titleOf(report));
  const findings = findingsOf(report).map(
    ({ tone, text }) => `<p class="finding ${tone}">${escapeHtml(text)}</p>`,
  );
  const latency = ["Move, p99", `${figure(latencyMs.p99)} ms`, `p50 ${figure(latencyMs.p50)} ms`];
  const tiles = [latency, ...countsOf(report)].map(
    ([label, value, remark]) => `<div><dt>${label}</dt><dd>${value}</dd><dd>${remark}</dd></div>`,
  );
  const causes = Object.entries(report.errorsByCause).map(([cause, n]) => [cause, figure(n)]);
  const games = report.games.map(
    ({ name, players, thinkMs }) =>
      `${name} for ${players}, ${thinkMs === undefined ? "an input a tick" : `thinking ${figure(thinkMs)} ms`}`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
<main>
<header><p>Roomwright load test</p><h1>${title}</h1>
<p>${escapeHtml(report.url)} · ${report.startedAt.slice(0, 16).replace("T", " ")} UTC</p></header>
${findings.join("\n")}
<dl>${tiles.join("")}</dl>
<div class="plots">${plotsOf(report).map(plotOf).join("\n")}</div>
${causes.length > 0 ? tableOf([["Cause of error", "Count"], ...causes]) : ""}
${capacity ? tableOf(stepsOf(capacity)) : ""}
${tableOf(timingsOf(report))}
<footer>Played: ${escapeHtml(games.join("; "))}. A move is timed from when it was due. Worker processes:
${generator.workers}, the busiest at work ${Math.round(100 * generator.busy)}% of the time.</footer>
</main>
</html>
`;
}

function escapeHtml(text: string): string {
  return markup`${text}`.text;
}

function tableOf([heading, ...rows]: string[][]): string {
  const row = (tag: string, cells: string[]): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join("")}</tr>`;
  const body = rows.map((cells) => row("td", cells)).join("");
  return `<section tabindex="0"><table>${row("th", heading)}${body}</table></section>`;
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
