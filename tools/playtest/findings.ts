import { figure } from "../report/figures.ts";
import type { Finding } from "../report/page.tsx";
import { percent, shareText, type Estimate } from "../report/shares.ts";
import type { Report, VariantReport } from "./report.ts";

const MOVES_NAMED = 4;
/** More draws than this are worth a designer's notice. */
const DRAWISH = 0.3;
/** A lead whose interval is wider than this leaves room for a large advantage. */
const WIDE = 0.3;

export function seatName(seat: number): string {
  return `Seat ${seat}`;
}

/** A difference of two shares, such as "+29.7 points (24.1 to 35.2)". */
export function leadText({ value, low, high }: Estimate): string {
  const [middle, from, to] = [value, low, high].map((each) =>
    percent(each).slice(0, -1).replace("-", "−"),
  );
  return `${value > 0 ? "+" : ""}${middle} points (${from} to ${to})`;
}

export function subtitleOf({ played, level, seed }: Report): string {
  const players = level === "random" ? "random players" : `${level} bots`;
  return `${figure(played)} matches · ${players} · seed ${seed}`;
}

/** What a designer should read first. */
export function findingsOf({ variants, played, planned }: Report): Finding[] {
  const findings = variants.flatMap((variant) =>
    findingsIn(variant).map(({ tone, text }) => ({
      tone,
      text: variant.label ? `${variant.label}: ${text}` : text,
    })),
  );
  if (played === planned) return findings;
  return [{ tone: "warning", text: `Stopped after ${played} of ${planned} matches.` }, ...findings];
}

function findingsIn(variant: VariantReport): Finding[] {
  const { faults, draws, moves, seats } = variant;
  const findings: Finding[] = faults.slice(0, MOVES_NAMED).map(({ cause, matches }) => ({
    tone: "bad",
    text: `${matches} ${matches === 1 ? "match" : "matches"} had no result. ${cause}`,
  }));
  const warn = (text: string): void => void findings.push({ tone: "warning", text });
  findings.push(...balanceOf(variant), ...skillOf(variant));
  if (draws.low > DRAWISH && seats.length > 1)
    warn(`${shareText(draws)} of the matches have no winner.`);
  const lists = {
    "Nearly always wins": moves.nearlyAlwaysWin.map(({ move }) => move),
    "Never chosen": moves.neverChosen.map(({ move }) => move),
    "Never legal": moves.neverLegal,
  };
  for (const [title, names] of Object.entries(lists)) {
    const more = names.length > MOVES_NAMED ? ` and ${names.length - MOVES_NAMED} more` : "";
    const named = names.slice(0, MOVES_NAMED).map((name) => `“${name}”`);
    if (names.length > 0) warn(`${title}: ${named.join(", ")}${more}.`);
  }
  return findings;
}

function balanceOf({ seats, firstSeatAdvantage: lead, draws }: VariantReport): Finding[] {
  if (!lead || draws.of === 0) return [];
  const ranked = seats.toSorted((a, b) => b.wins.value - a.wins.value);
  const [best, worst] = [ranked[0], ranked.at(-1)!];
  if (lead.low > 0 || lead.high < 0) {
    const text = `The first seat has ${lead.low > 0 ? "an advantage" : "a disadvantage"} of ${leadText(lead)}: it wins ${percent(seats[0].wins.value)}.`;
    return [{ tone: "warning", text }];
  }
  if (best.wins.low > worst.wins.high) {
    const text = `${seatName(best.seat)} wins ${shareText(best.wins)}, and seat ${worst.seat} only ${shareText(worst.wins)}.`;
    return [{ tone: "warning", text }];
  }
  if (lead.high - lead.low > WIDE) {
    const text = `Too few matches to tell whether a seat has an advantage. The first is at ${leadText(lead)}.`;
    return [{ tone: "faint", text }];
  }
  return [
    { tone: "good", text: `No seat has a clear advantage. The first is at ${leadText(lead)}.` },
  ];
}

function skillOf({ skill }: VariantReport): Finding[] {
  if (!skill) return [];
  const { hard, easy, lead, matches } = skill;
  const scores =
    hard.meanScore === undefined
      ? ""
      : `, with mean scores of ${figure(hard.meanScore)} and ${figure(easy.meanScore ?? 0)}`;
  const shares = `a hard bot wins ${percent(hard.wins.value)} and an easy one ${percent(easy.wins.value)}${scores}.`;
  if (lead.low > 0) return [{ tone: "good", text: `Skill matters: ${shares}` }];
  return [
    { tone: "faint", text: `${matches} matches do not show that skill wins more often: ${shares}` },
  ];
}

/** The main figures, with a column for each variant. Rows that no variant has are left out. */
export function comparisonOf({ variants, unit }: Report): string[][] {
  const row = (title: string, cell: (variant: VariantReport) => string | undefined): string[][] => {
    const cells = variants.map(cell);
    return cells.some(Boolean) ? [[title, ...cells.map((text) => text ?? "–")]] : [];
  };
  const range = (spread: VariantReport["scores"]): string | undefined =>
    spread && `${figure(spread.mean)} (${figure(spread.min)} to ${figure(spread.max)})`;
  const most = Math.max(...variants.map(({ seats }) => seats.length));
  return [
    ["", ...variants.map(({ label }) => label)],
    ...row("Matches", ({ matches }) => figure(matches)),
    ...Array.from({ length: most }, (_, seat) =>
      row(`${seatName(seat)} wins`, ({ seats }) => seats[seat] && shareText(seats[seat].wins)),
    ).flat(),
    ...row("Draws", ({ draws }) => shareText(draws)),
    ...row("First seat's lead", ({ firstSeatAdvantage: lead }) => lead && leadText(lead)),
    ...row("Hard wins among easy", ({ skill }) => skill && shareText(skill.hard.wins)),
    ...row(`Length, ${unit}`, ({ length }) => range(length)),
    ...row("Score", ({ scores }) => range(scores)),
    ...row("Choices per decision", ({ choices }) => range(choices)),
    ...row(
      "Commonest ending",
      ({ endings: [{ reason, share }] }) => `${reason}, ${percent(share.value)}`,
    ),
  ];
}
