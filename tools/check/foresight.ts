// Finds a secret that outlives `scramble`. Take two matches that a seat cannot tell apart, and play
// on in many of the copies that its bot would make of each. If the copies of one always come to show
// one thing, and those of the other always another, the bot knows which match it is in.
import { knownTo } from "../../bots/bot.ts";
import type { Seat } from "../../rules/contract.ts";
import { copyOf, sameData } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { copier, randomMove } from "../../rules/imagine.ts";
import type { Step } from "../../rules/journal.ts";
import { pack } from "../../rules/pack.ts";
import { isAwaited, packState, type MatchState } from "../../rules/state.ts";
import { changesOf, shown, valueAt, type Change } from "./fault.ts";
import { Line } from "./history.ts";

/** If all was redrawn, a value passes for foreseen less than once in 4 to the power of this. */
const COPIES = 24;
const STEPS_AHEAD = 24;
const PLACES_NAMED = 3;

interface Future {
  /** The copy's world before it was played on. */
  world: unknown;
  /** What the seat is shown after each step. */
  sights: unknown[];
}

/** Returns a function that plays on in one more copy, always with the same draws and moves. */
function futuresOf(line: Line, seat: Seat, ahead: Step[], label: string): () => Future {
  const { rules, state } = line;
  const copy = copier(rules, knownTo(state, seat), seat);
  const scrambles = seededRandom("copies", label);
  return () => {
    const other = new Line(rules, copy(scrambles), seededRandom("draws ahead"));
    const future: Future = { world: copyOf(pack(rules, other.state.world)), sights: [] };
    const planned = ahead.filter((step) => step.type === "move");
    const choices = seededRandom("moves ahead");
    // The moves that were really made are tried first, since they did bring the secret out.
    const move = (mover: Seat): boolean => {
      const next = planned.findIndex((step) => step.seat === mover);
      if (next >= 0 && other.take({ ...planned.splice(next, 1)[0], at: undefined })) return true;
      const any = randomMove(rules, other.state.world, mover, choices);
      return any !== undefined && other.take({ type: "move", seat: mover, move: any });
    };
    while (future.sights.length < STEPS_AHEAD && other.state.phase === "playing") {
      const awaited = [...state.seats.keys()].filter((each) => isAwaited(other.state, each));
      if (!choices.shuffle(awaited).some(move) && !other.take({ type: "timeout" })) break;
      future.sights.push(other.sight(seat));
    }
    return future;
  };
}

/** Names what the seat's bot knows, of two lines that have looked the same to that seat. */
export function foreseen(
  lines: [Line, Line],
  seat: Seat,
  ahead: Step[],
  differsIn: string,
): string | undefined {
  const [one, other] = lines.map((line, index) => futuresOf(line, seat, ahead, `${index}`));
  const states = lines.map(({ rules, state }) => packState(rules, state));
  let kept = [...changesOf(states[0].world, states[1].world)];
  let shows: Change[] | undefined;
  for (let count = 0; count < COPIES; count++) {
    const [first, second] = [one(), other()];
    const holdIn = (changes: Change[], part: "world" | "sights"): Change[] =>
      changes.filter(
        (change) =>
          sameData(valueAt(first[part], change.keys), change.one) &&
          sameData(valueAt(second[part], change.keys), change.other),
      );
    shows = holdIn(shows ?? [...changesOf(first.sights, second.sights)], "sights");
    if (shows.length === 0) return undefined;
    kept = holdIn(kept, "world");
  }
  const [{ keys, one: here, other: there }] = shows!;
  const [secret, advice] = secretOf(states, kept, differsIn);
  return (
    `${secret} is a secret that outlives scramble(), so a bot in seat ${seat} knows it. ` +
    `In a match that differs only in ${differsIn}, that seat has seen just the same. ` +
    `Yet its bot foresees that ${pathOf(keys.slice(1))} will be ${shown(here)} in this match, and ${shown(there)} in that one. ${advice}`
  );
}

function secretOf(states: MatchState[], kept: Change[], differsIn: string): [string, string] {
  if (kept.length > 0) return [placesOf(kept), "Redraw it in scramble()."];
  const [one, other] = states.map(({ flow }) => JSON.parse(flow?.start.world ?? "{}") as unknown);
  const taken = [...changesOf(one, other)].find(
    ({ keys, one: value }) => !sameData(valueAt(states[0].world, keys), value),
  );
  const advice = "Keep it in the world until it is shown, and redraw it there.";
  if (taken) {
    const source = `${shown(taken.one)} from ${pathOf(["world", ...taken.keys])}`;
    return [`The ${source}, which round() holds in a variable,`, advice];
  }
  if (states[0].flow) return [`What a variable of round() holds of ${differsIn}`, advice];
  const changes = [...changesOf(states[0].world, states[1].world)];
  return [`Something of ${placesOf(changes)}`, "Redraw it from all that the seat has not seen."];
}

/** An array stands for its items. */
function placesOf(changes: Change[]): string {
  const paths = changes.map(({ keys }) => pathOf(["world", ...keys]).replace(/(\[\d+\])+$/, ""));
  return [...new Set(paths)].slice(0, PLACES_NAMED).join(" or ");
}

function pathOf(keys: string[]): string {
  return keys.map((key, at) => (/^\d+$/.test(key) ? `[${key}]` : at ? `.${key}` : key)).join("");
}
