// What the simulation can check beyond the fault run's checker, since it sees every client and moment.
import { outcomeIn } from "../../client/net/read-envelope.ts";
import type { Game } from "../../match/game.ts";
import { canonicalJson, throughJson } from "../../rules/data.ts";
import type { Entry } from "../../rules/journal.ts";
import { isAwaited, type MatchState, type Viewer } from "../../rules/state.ts";
import { waitSeenBy } from "../../rules/waits/wait.ts";
import type { Turn } from "../../schema/api.ts";
import { banksIn } from "../../schema/envelope.ts";
import type { StoredMatch } from "../faults/checker.ts";
import { gameIn, machineFor, takesMatches } from "./builds.ts";
import type { Line } from "./line.ts";
import { witnessed, type Span, type World } from "./world.ts";

/** A commit as slow as this is not made up for. */
const SLACK_MS = 300;
/** A move that is taken before its process has noticed an outage is stamped with the time that has run. */
const UNNOTICED_MS = 2000;

export function pictureOf(
  view: { shared?: unknown; own?: unknown } | undefined,
  wait: number,
): string {
  return textOf([view?.shared, view?.own, wait]);
}

function textOf(value: unknown): string {
  return canonicalJson(throughJson(value ?? null));
}

/** Where a turn over HTTP is not what the same seat's socket has decoded at this date. */
export function differences(line: Line, turn: Turn, date: number): string[] {
  const { state, aside, seat, view, log } = line;
  const msLeft = state.deadline ? Math.max(0, state.openedAt + state.deadline - date) : undefined;
  const socket: Record<keyof Turn, unknown> = {
    phase: state.phase,
    seat,
    out: state.seats[seat!].out || undefined,
    view: view && { ...view, log: turn.view?.log && log },
    canMove: aside.canMove ?? false,
    moves: aside.moves ?? [],
    wait: state.wait,
    // Each rounds for itself.
    msLeft: Math.abs(msLeft! - turn.msLeft!) <= 1 ? turn.msLeft : msLeft,
    banks: banksIn(state, turn.msLeft),
    outcome: state.phase === "over" ? outcomeIn(state.toJSON()) : undefined,
  };
  return Object.entries(socket).flatMap(([field, value]) => {
    const [own, other] = [value, turn[field as keyof Turn]].map(textOf);
    return own === other ? [] : `${field}: ${own} and ${other}`;
  });
}

/** A sentence for each broken promise. */
export function* checkLife(world: World, match: StoredMatch): Generator<string> {
  const { database, counts } = world;
  const { said, undos, rematches } = witnessed(world, match.id);
  const entries = match.runs.flatMap((run) => run.entries);
  if (!match.outcome) yield "it is still open, though everybody has gone";
  const chat = database.chatOf(match.id);
  for (const text of said) {
    const times = chat.filter((line) => line === text).length;
    if (times !== 1) yield `the acknowledged line "${text}" is stored ${times} times`;
  }
  if (entries.filter(({ type }) => type === "undo").length < undos) yield "an undo is lost";
  const next = database.rematchOf(match.id);
  for (const id of rematches) if (id !== next) yield `its rematch was ${id}, and is ${next}`;
  counts.lines += said.length;
  counts.undos += undos;
  counts.rematches += Number(next !== undefined);
  try {
    yield* checkReplay(world, match, entries);
  } catch {
    // The checker has reported a journal that does not play.
  }
}

/** A replay must pass through all that was ever shown, and find nobody late or away too soon. */
function* checkReplay(world: World, { id, header }: StoredMatch, all: Entry[]): Generator<string> {
  const game = gameIn(header.build!, header.game);
  const machine = machineFor(header, all);
  const { sightings, seenAt, outages, committedAt: times } = witnessed(world, id);
  /** The entry that set the deadline, and how long it gave. */
  let set = { index: 0, ms: 0 };

  function* checkTime(what: string, from: number, until: number, ms: number): Generator<string> {
    const usable = usableMs({ from, until }, [...world.outages, ...outages]);
    world.counts.interrupted += Number(usable < until - from);
    if (usable < ms - SLACK_MS)
      yield `a seat was ${what} at ${until}, with ${Math.round(usable)} of its ${ms} ms outside outages`;
  }

  function looks(viewer: Viewer): string {
    return pictureOf(machine.view(viewer), waitSeenBy(machine.state, viewer).number);
  }

  for (let index = 0; ; index++) {
    const shown = sightings.filter(({ entries }) => Math.min(entries, all.length + 1) === index);
    const isBeyond = index > all.length;
    if (shown.some(({ viewer, picture }) => isBeyond || picture !== looks(viewer)))
      return yield `what was shown after ${index} entries is not in its replay`;
    if (isBeyond) return;
    if (index === all.length) continue;

    const entry = all[index];
    const { wait, seats, phase } = machine.state;
    const dueAt = wait?.dueAt;
    const isOwed = dueAt !== undefined && isOwedTime(game, machine.state);
    if (entry.type === "move" && isOwed) {
      const ms = entry.at! - machine.state.at - UNNOTICED_MS;
      // An upgrade is stamped with the time of the entry before it.
      const last = all.findLastIndex(({ type }, at) => at < index && type !== "upgrade");
      yield* checkTime("charged for a move", times[last], times[index], ms);
    } else if (entry.type === "timeout") {
      if (entry.at! < dueAt!) return yield "a deadline passed twice, or before its time";
      if (isOwed) yield* checkTime("late", times[set.index], times[index], set.ms);
    } else if (entry.type === "leave" && entry.reason === "away") {
      world.counts.seatsLost++;
      const since = seenAt.get(seats[entry.seat].player)?.findLast((at) => at < times[index]);
      if (phase === "playing")
        yield* checkTime("away", since ?? times[0], times[index], game.awayMs!);
    }
    const from = machine.state.upgraded?.to ?? header.build;
    machine.replay([entry]);
    const to = machine.state.upgraded?.to ?? header.build;
    world.counts.upgrades += Number(to !== from);
    // A lobby has no world, by which an upgrade could be found wanting.
    const isSound = takesMatches(Number(to)) || phase === "lobby";
    if (to !== from && !(isSound && Number(to) > Number(from)))
      yield `it moved from build ${from} to ${to}`;
    const next = machine.state.wait?.dueAt;
    if (next !== undefined && next !== dueAt) set = { index, ms: next - machine.state.at };
  }
}

/** A pause awaits nobody, and a game that skips the absent may cut their time short. */
function isOwedTime({ skipAfterMs = Infinity }: Game, state: MatchState): boolean {
  return (
    skipAfterMs === Infinity && state.seats.some(({ bot }, seat) => !bot && isAwaited(state, seat))
  );
}

function usableMs({ from, until }: Span, outages: Span[]): number {
  let [ms, at] = [0, from];
  const within = outages.filter((outage) => outage.from < until && outage.until > from);
  for (const outage of within.sort((a, b) => a.from - b.from)) {
    ms += Math.max(0, outage.from - at);
    at = Math.max(at, outage.until);
  }
  return ms + Math.max(0, until - at);
}
