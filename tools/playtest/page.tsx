import type { ComponentChildren, VNode } from "preact";
import { figure } from "../report/figures.ts";
import { figureOf, reportPage, tableOf } from "../report/page.tsx";
import { plotOf, roundStep, roundTicks } from "../report/plot.tsx";
import { percent, shareText, type Share } from "../report/shares.ts";
import { comparisonOf, findingsOf, leadText, seatName, subtitleOf } from "./findings.ts";
import type { MoveReport, Report, Spread, VariantReport } from "./report.ts";

const MAX_BARS = 30;
const MAX_ROWS = 12;

const STYLE = `
.topic { margin-top: 1.25rem } .topic h2 { font-size: 1.25rem } .topic p, figure p, small { color: var(--muted); font-size: 0.85rem }
.plots { grid-template-columns: repeat(auto-fit, minmax(min(21rem, 100%), 1fr)) }
.plots.alone { grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)) }
.finding { white-space: pre-line } figcaption + p { margin-top: 0.2rem }
.shares { display: grid; grid-template-columns: fit-content(40%) minmax(3rem, 1fr) auto; gap: 0.55rem 0.7rem; align-items: center; margin-top: 0.8rem }
.shares b { text-align: right; white-space: nowrap } .shares small { font-weight: 400; display: inline-block; min-width: 4.6rem; text-align: left }
.track { position: relative; height: 1.25rem; border-radius: 4px; background: var(--bg) }
.track i { position: absolute; inset-block: 0; border-radius: 4px; background: var(--tone) }
.track u { position: absolute; inset-block: 25%; border-inline: 2px solid var(--text); background: linear-gradient(var(--text) 0 0) center / 100% 2px no-repeat }
.track i { opacity: 0.55 }
h3 { margin-top: 0.9rem; font-size: 0.9rem } ul { list-style: none; padding: 0 }
li { display: flex; gap: 0.3rem 0.8rem; align-items: baseline; padding: 0.3rem 0; border-top: 1px solid var(--line) }
li:first-child { border: 0 } li > :first-child { margin-right: auto } li > :not(:first-child) { white-space: nowrap }
@media (max-width: 30rem) { th, td { white-space: normal; overflow-wrap: normal } }
code { font: 0.85rem ui-monospace, monospace }`;

/** `links` has the address that shows each replay file on a running server. */
export function pageOf(report: Report, links: Map<string, string>): string {
  const { variants, unit } = report;
  const lengths = histograms(
    variants.map(({ length }) => length),
    unit,
    "Share of matches, %",
  );
  const scores = histograms(
    variants.map((variant) => variant.scores),
    "points",
    "Share of seats, %",
  );
  const widest = Math.max(
    ...variants.flatMap(({ choices }) => choices?.byStage.map(([, mean]) => mean) ?? []),
  );

  const topics: [
    title: string,
    note: string,
    draw: (variant: VariantReport, title: string, index: number) => VNode | undefined,
  ][] = [
    [
      "Who wins",
      "Each seat's share of wins between equal players. A whisker is a 95% interval.",
      winsOf,
    ],
    ["How much skill matters", "One hard bot among easy ones, in each seat in turn.", skillOf],
    [
      "Length",
      `The share of matches, in percent, by their ${unit}.`,
      (_, title, index) => lengths(index, title),
    ],
    [
      "Scores",
      "The share of seats, in percent, by their final score.",
      (_, title, index) => scores(index, title),
    ],
    [
      "Choices per decision",
      "The mean number of legal moves as a match goes on.",
      (variant, title) => choicesOf(variant, title, widest),
    ],
    [
      "How matches end",
      "The reasons that the rules gave.",
      ({ endings }, title) =>
        shares(
          title,
          endings.map(({ reason, share }) => [reason, share, "main"]),
        ),
    ],
    [
      "Moves",
      "Only decisions with a choice count. A move may win because those who are ahead can make it.",
      movesOf,
    ],
    [
      "Matches to replay",
      "Watch opens the match on a server that has this game.",
      (variant, title) => replaysOf(variant, title, links),
    ],
  ];
  const sideBySide = topics.map(([title, note, draw]) => {
    const figures = variants.flatMap((variant, index) => draw(variant, variant.label, index) ?? []);
    const topic = (
      <div class="topic">
        <h2>{title}</h2>
        <p>{note}</p>
      </div>
    );
    return figures.length > 0 && [topic, <div class="plots">{figures}</div>];
  });
  const alone = topics.flatMap(([title, , draw]) => draw(variants[0], title, 0) ?? []);
  const isAlone = !variants[0].label;

  return reportPage({
    kind: "Roomwright playtest",
    title: report.title,
    subtitle: subtitleOf(report),
    findings: findingsOf(report),
    tiles: isAlone ? tilesOf(variants[0], unit) : [],
    body: isAlone ? (
      <div class="plots alone">{alone}</div>
    ) : (
      [tableOf(comparisonOf(report)), sideBySide]
    ),
    footer: `Ranges after a share are 95% intervals. Bots are not people: they find what their search finds. Options${isAlone ? "" : ` of ${variants[0].label}`}: ${JSON.stringify(variants[0].options).slice(0, 400)}`,
    style: STYLE,
  });
}

function tilesOf(
  { seats, draws, length, choices, skill }: VariantReport,
  unit: string,
): string[][] {
  const tile = (title: string, share: Share): string[] => [
    title,
    percent(share.value),
    `${percent(share.low)} to ${percent(share.high)}`,
  ];
  return [
    tile(seats.length > 1 ? "The first seat wins" : "Won", seats[0].wins),
    tile(seats.length > 1 ? "Draws" : "Not won", draws),
    ...(skill ? [tile("Hard wins among easy", skill.hard.wins)] : []),
    [`Length, ${unit}`, figure(length.mean), `${figure(length.min)} to ${figure(length.max)}`],
    ...(choices
      ? [["Choices per decision", figure(choices.mean), `${percent(choices.forced)} are forced`]]
      : []),
  ];
}

function shares(
  title: string,
  rows: [name: string, share: Share, tone: string][],
  note?: string,
): VNode {
  const bars = rows.map(([name, share, tone]) => {
    const { value, low, high } = share;
    const [middle, interval] = shareText(share).split(" ");
    return (
      <>
        <span>{name}</span>
        <span class={`track ${tone}`}>
          <i style={{ width: percent(value) }} />
          <u style={{ left: percent(low), width: percent(high - low) }} />
        </span>
        <b>
          {middle} <small>{interval}</small>
        </b>
      </>
    );
  });
  return figureOf(title, [note && <p>{note}</p>, <div class="shares">{bars}</div>]);
}

function winsOf({ seats, draws, firstSeatAdvantage: lead }: VariantReport, title: string): VNode {
  const rows = seats.map(({ seat, wins }): [string, Share, string] => [
    seatName(seat),
    wins,
    "main",
  ]);
  return shares(
    title,
    [...rows, ["Nobody", draws, "faint"]],
    lead && `The first seat's lead: ${leadText(lead)}`,
  );
}

function skillOf({ skill }: VariantReport, title: string): VNode | undefined {
  if (!skill) return undefined;
  const note = `Hard's lead in ${skill.matches} matches: ${leadText(skill.lead)}`;
  return shares(
    title,
    [
      ["Hard", skill.hard.wins, "high"],
      ["Easy", skill.easy.wins, "faint"],
    ],
    note,
  );
}

/** Returns a function that draws one of these, on the scale of them all. */
function histograms(
  spreads: (Spread | undefined)[],
  across: string,
  name: string,
): (index: number, title: string) => VNode | undefined {
  const known = spreads.filter((spread) => spread !== undefined);
  if (known.length === 0) return () => undefined;
  const [min, max] = [
    Math.min(...known.map((each) => each.min)),
    Math.max(...known.map((each) => each.max)),
  ];
  const isWhole = known.every(({ counts }) => counts.every(([value]) => Number.isInteger(value)));
  const barWidth = Math.max(isWhole ? 1 : 0, roundStep((max - min || 1) / MAX_BARS));
  const bars = spreads.map((spread) => {
    const total = spread?.counts.reduce((sum, [, count]) => sum + count, 0) ?? 1;
    const heights = new Map<number, number>();
    for (const [value, count] of spread?.counts ?? []) {
      const at = barWidth * Math.round(value / barWidth);
      heights.set(at, (heights.get(at) ?? 0) + (100 * count) / total);
    }
    return [...heights];
  });
  const top = Math.max(...bars.flat().map(([, height]) => height));
  const xTicks = min === max ? roundTicks(max + 2, min - 2, 1) : roundTicks(max, min, barWidth);
  return (index, title) =>
    spreads[index] &&
    plotOf({
      title,
      across: `${name}, by ${across}`,
      xTicks,
      top,
      barWidth,
      lines: [{ name, tone: "main", points: bars[index] }],
    });
}

function choicesOf({ choices }: VariantReport, title: string, top: number): VNode | undefined {
  if (!choices) return undefined;
  const lines = [{ name: "choices", tone: "main" as const, points: choices.byStage }];
  return plotOf({
    title,
    across: "Legal moves, through the match",
    xTicks: [
      [0, "start"],
      [0.5, "middle"],
      [1, "end"],
    ],
    top,
    dots: true,
    lines,
  });
}

function movesOf({ moves }: VariantReport, title: string): VNode | undefined {
  if (moves.all.length === 0) return undefined;
  const list = (heading: string, rows: string[][]): VNode[] => {
    const items = rows
      .slice(0, MAX_ROWS)
      .map(([name, remark]) => [<code>{name}</code>, <small>{remark}</small>]);
    const more = rows.length - MAX_ROWS;
    if (more > 0) items.push([<small>and {more} more, in the JSON</small>]);
    return [<h3>{heading}</h3>, rows.length === 0 ? <p>None.</p> : listOf(items)];
  };
  const taken = ({ move, chosen, offered }: MoveReport): string[] => [
    move,
    `${figure(chosen)} of ${figure(offered)} times`,
  ];
  const winning = moves.nearlyAlwaysWin.map(({ move, wins }) => [
    move,
    `won ${wins.count} of ${wins.of}`,
  ]);
  const illegal = moves.neverLegal.map((move) => [move]);
  return figureOf(title, [
    !moves.complete && <p>The game has more different moves than are counted.</p>,
    list("Nearly always win", winning),
    list("Never chosen", moves.neverChosen.map(taken)),
    list("Never legal", illegal),
    list("Most chosen", moves.all.slice(0, 5).map(taken)),
  ]);
}

function replaysOf(
  { replays }: VariantReport,
  title: string,
  links: Map<string, string>,
): VNode | undefined {
  if (replays.length === 0) return undefined;
  const items = replays.map(({ title: name, file }) => [
    <span>{name}</span>,
    links.has(file) && <a href={links.get(file)}>Watch</a>,
    <a href={file} download>
      File
    </a>,
  ]);
  return figureOf(title, listOf(items));
}

function listOf(items: ComponentChildren[]): VNode {
  return (
    <ul>
      {items.map((item) => (
        <li>{item}</li>
      ))}
    </ul>
  );
}
