import { placesOf, sidesOf } from "../../../rules/outcome.ts";
import { shortName } from "../../../rules/text/short-name.ts";
import type { MatchSummary } from "../../../schema/api.ts";

type Outcome = NonNullable<MatchSummary["outcome"]>;

const HALTS: Record<string, string> = {
  aborted: "The game's code failed, so the match was ended. No rating changes.",
  abandoned: "Everyone left.",
  stopped: "The match ended early.",
  overlong: "The match reached its greatest length.",
  outdated: "No server could run the match any more. No rating changes.",
};

const REASONS: Record<string, string> = {
  won: "",
  draw: "",
  agreed: "By agreement",
  resigned: "By resignation",
  timeout: "Time ran out",
  away: "A player stayed away",
  removed: "A player was removed",
  stopped: "The match was stopped",
};

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

const MAX_NAMES = 3;
const MAX_LETTERS = 48;

/** Short enough for a headline on a phone, however many and however long the names are. */
export function namesOf(seats: readonly { name: string }[]): string {
  const names = seats.map(({ name }) => shortName(name));
  const named = names.slice(0, MAX_NAMES).join("").length > MAX_LETTERS ? 1 : 2;
  if (names.length > named + 1)
    names.splice(named, Infinity, counted(names.length - named, "other"));
  return new Intl.ListFormat("en-GB").format(names);
}

function worded(reason: string, words: Record<string, string>): string {
  return Object.hasOwn(words, reason) ? words[reason] : capitalized(reason);
}

const ORDINALS: Record<string, string> = { one: "st", two: "nd", few: "rd", other: "th" };

/** "2nd of 4", where the outcome ranks more than two sides. */
export function placeText(outcome: Outcome, seatCount: number, seat: number): string | undefined {
  const sides = sidesOf(outcome, seatCount).length;
  // Between two teams, any other side is only someone who has left.
  if (!outcome.ranks || sides <= 2 || outcome.teams?.length === 2) return undefined;
  const place = placesOf(outcome, seatCount)[seat];
  return `${place}${ORDINALS[new Intl.PluralRules("en", { type: "ordinal" }).select(place)]} of ${sides}`;
}

/** Every score at a small table, and otherwise the player's own. The list of seats has them all. */
function scoresText(
  { scores = {} }: Outcome,
  seats: readonly { name: string }[],
  seat?: number,
): string {
  const shown = [...seats.keys()].filter(
    (each) => each in scores && (seats.length <= MAX_NAMES || each === seat),
  );
  const parts = shown.map(
    (each) => `${each === seat ? "You" : shortName(seats[each].name)} ${scores[each]}`,
  );
  return parts.join(" · ");
}

/** A result in two lines, as told to the player in `seat`. `reasons` are the game's own words. */
export function resultText(
  outcome: Outcome,
  seats: readonly { name: string }[],
  seat?: number,
  reasons?: Record<string, string>,
): { headline: string; detail: string } {
  const { winners, reason, halted, scores, ranks, teams = [] } = outcome;
  if (halted || (reason === "stopped" && winners.length === 0)) {
    const detail = [worded(reason, HALTS), scoresText(outcome, seats, seat)].join(" ").trim();
    return { headline: reason === "stopped" ? "Stopped" : "No result", detail };
  }
  const team = teams.find((members) => members.length > 1 && members.includes(seat ?? -1));
  const lost = seat !== undefined && !winners.includes(seat);
  const place = lost && placeText(outcome, seats.length, seat);
  const detail = [
    // The reason is that of the last to go out, and must not read as the winner's own fate.
    worded(reason, {
      ...REASONS,
      eliminated: winners.length > 0 ? "Last one standing" : "Nobody is left",
      ...reasons,
    }),
    place && `${team ? "Your team" : "You"} came ${place}`,
  ]
    .filter(Boolean)
    .join(" · ");
  if (winners.length === 0) {
    // Alone, or together against the game, there is nobody to draw with.
    const level = new Set(Object.values(ranks ?? {})).size <= 1;
    const rivals = sidesOf(outcome, seats.length).length > 1;
    const drawn =
      level && (reason === "draw" || (rivals && Object.keys(scores ?? {}).length === 0));
    return { headline: drawn ? "Draw" : "Game over", detail };
  }
  if (team && !lost) return { headline: "Your team wins", detail };
  if (winners.length === 1 && winners[0] === seat) return { headline: "You win", detail };
  const names = namesOf(winners.map((n) => (n === seat ? { name: "You" } : seats[n])));
  return { headline: `${names} ${winners.length === 1 ? "wins" : "win"}`, detail };
}

export function seatRangeText({ min, max }: { min: number; max: number }): string {
  return min === max ? counted(max, "player") : `${Math.max(1, min)}–${max} players`;
}

/** `1:05`, or `1:02:05`. */
export function clockText(totalSeconds: number): string {
  const pad = (part: number): string => String(part).padStart(2, "0");
  const minutes = Math.floor(totalSeconds / 60);
  const front = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60)}`;
  return `${front}:${pad(totalSeconds % 60)}`;
}

/** Rounded down, so that nobody counts on time that they do not have. */
export function leftText(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  const [days, hours] = [Math.floor(minutes / 1440), Math.floor(minutes / 60) % 24];
  if (days > 0) return hours > 0 ? `${counted(days, "day")} ${hours} h` : counted(days, "day");
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  return minutes > 0 ? `${minutes} min` : `${Math.floor(ms / 1000)} s`;
}

export function agoText(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${counted(Math.floor(minutes / 60), "hour")} ago`;
  return new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
}

/** Servers and games name a place in a pasted map as a compiler would: `map:2:3: `. */
export function placeInWords(message: string): string {
  return message.replace(/^map:(?:(\d+):)?(?:(\d+):)? /, (_, line?: string, column?: string) =>
    line ? `Line ${line}${column ? `, column ${column}` : ""} of the map: ` : "The map: ",
  );
}
