// What a match puts into the store.
import { entriesOf } from "../rules/journal.ts";
import { digestOf } from "../rules/digest.ts";
import { SNAPSHOT_FORMAT, type Machine } from "../rules/machine.ts";
import { placesOf } from "../rules/outcome.ts";
import { pack } from "../rules/pack.ts";
import { resultOf } from "../rules/replay/file.ts";
import { timeToStore } from "./deadline.ts";
import { due } from "./due.ts";
import { listingOf, sleepsAt } from "./listing.ts";
import { isHeld, STEPS_PER_SNAPSHOT, timeOf, WORK_PER_SNAPSHOT_MS, type Match } from "./match.ts";
import { abort } from "./steps.ts";
import { takeReminders } from "./reminders.ts";
import { isRated } from "./roster.ts";
import type { Write } from "./stored.ts";
import { foreseeAbsence } from "./visitors.ts";

/** A match that sleeps may be woken for every move, and each time plays these again. */
const STEPS_PER_SNAPSHOT_ASLEEP = 32;
/** Moves come as fast as a player likes, so a large world gets fewer: this many bytes a move. */
const SNAPSHOT_BYTES_PER_MOVE = 100;
/** And so many for each millisecond that its steps take, which is a few per cent of that. */
const SNAPSHOT_BYTES_PER_MS = 1000;

/** Gives the last step its digest, if one is due. A world that cannot be kept aborts the match. */
export function seal(match: Match): number | undefined {
  const { steps, machine, digests } = match;
  const { rules, state } = machine;
  // Before 2.0 a world could hold anything, and its journal alone rebuilt it.
  if (match.blind || state.legacy || state.outcome?.halted) return undefined;
  try {
    if (match.record.arena && isSnapshotDue(match, steps.length)) expectRestorable(machine);
    if (steps.length === 0) return undefined;
    const isLast = state.phase === "over" || match.stopping || isOutgrown(match);
    const digest = digests.after(steps.length, rules, state, isLast);
    if (digest !== undefined) match.steps = steps.with(-1, { ...steps.at(-1)!, digest });
    return digest;
  } catch (error) {
    return void abort(match, error);
  }
}

/** An arena's snapshot becomes the only copy. */
function expectRestorable(machine: Machine): void {
  const [kept, restored] = [machine, machine.fork()].map(
    ({ rules, state }) => digestOf(rules, state).digest,
  );
  if (kept !== restored) {
    throw new TypeError("The world is another after save() and restore(): see to its classes.");
  }
}

/** With so many more steps. */
function isSnapshotDue(match: Match, more = 0): boolean {
  const isLast =
    match.stopping ||
    (match.record.arena ? match.stoppedAt !== undefined : match.closing === "asleep");
  return (
    hasMoved(match) ||
    match.workedMs > match.workPerSnapshotMs ||
    match.sinceSnapshot + more >= (isLast ? STEPS_PER_SNAPSHOT_ASLEEP : match.stepsPerSnapshot)
  );
}

/** Whether the next write takes the match onto another build. */
function hasMoved(match: Match): boolean {
  return isOutgrown(match) || match.steps.some(({ type }) => type === "upgrade");
}

/** Whether a flow has moved onto another build, whose room may need another schema and other bots. */
export function isOutgrown({ game, machine }: Match): boolean {
  return game.rules !== machine.rules;
}

/** Takes all that is not yet stored. Undefined if there is nothing. */
export function takeWrite(match: Match): Write | undefined {
  const { state } = match.machine;
  const { record, steps, chatToStore, scores, closing } = match;
  const reminders = takeReminders(match);
  const falls = closing === "asleep";
  const isKept =
    match.stopping &&
    !match.ended &&
    (match.sinceSnapshot > STEPS_PER_SNAPSHOT_ASLEEP || timeToStore(match, match.now));
  const isReleased = match.wasHeld && !isHeld(match);
  const isSnapshot = isSnapshotDue(match, steps.length);
  const hasNews = steps.length > 0 || !match.created || chatToStore || reminders || isReleased;
  if (!hasNews && !falls && !isKept) return undefined;
  match.wasHeld = isHeld(match);
  match.timeChanged = false;
  const entries = entriesOf(steps);
  const isOver = state.phase === "over";
  match.sinceSnapshot += steps.length;
  const snapshot =
    isSnapshot && !isOver ? takeSnapshot(match, match.length + entries.length) : undefined;
  // Every write has every field, so that the code which reads them is compiled for one shape.
  const write: Write = {
    id: record.id,
    epoch: match.epoch,
    first: match.length,
    entries,
    time: {
      at: timeOf(match),
      dueAt: match.wasHeld ? undefined : state.wait?.dueAt,
      awaited: state.wait?.seats,
    },
    record: match.created ? undefined : record,
    address: undefined,
    roster: match.rosterChanged && !match.ended ? rosterOf(match) : undefined,
    build: hasMoved(match) ? state.upgraded!.to : undefined,
    snapshot,
    cut: snapshot && record.arena,
    scores,
    lowestWins: scores && match.machine.rules.bestScore === "lowest",
    ending: isOver && !match.ended ? endingOf(match) : undefined,
    chat: chatToStore,
    reminders,
    sleep: falls ? sleepOf(match) : undefined,
    unsynced: maySyncLater(match) || undefined,
  };
  match.steps = [];
  match.chatToStore = match.scores = undefined;
  match.rosterChanged = false;
  return write;
}

function maySyncLater({
  isRealTime,
  chatToStore,
  stopping,
  scores,
  steps,
  machine,
}: Match): boolean {
  if (!isRealTime || chatToStore || stopping || scores) return false;
  const { seats } = machine.state;
  return steps.every(
    (step) => step.type === "tick" || (step.type === "move" && seats[step.seat].bot),
  );
}

function sleepOf(match: Match): Write["sleep"] {
  // Elsewhere an absence only has turns skipped, which must not befall programs that poll seldom.
  const isCounted = match.machine.state.phase === "playing" && match.game.awayMs !== undefined;
  if (isCounted) foreseeAbsence(match);
  const wakes = isOutgrown(match) ? match.now : due(match);
  const wakeAt = wakes === undefined ? undefined : wakes - match.origin;
  const aloneSince = match.aloneSince ?? timeOf(match);
  const awaySince = isCounted ? [...match.awaySince] : undefined;
  const { listed } = listingOf(match).metadata;
  return { wakeAt, aloneSince, awaySince, table: sleepsAt(match), listed };
}

function rosterOf({ machine: { state } }: Match): Write["roster"] {
  const seats = state.seats.map(({ player, name, bot, wasBot, out }) => ({
    player,
    name,
    bot: bot !== undefined,
    left: out !== undefined,
    wasBot,
  }));
  return { phase: state.phase, seats };
}

function endingOf(match: Match): Write["ending"] {
  const { machine, record } = match;
  const { outcome, seats, resumed } = machine.state;
  const places = placesOf(outcome!, seats.length);
  return {
    result: match.blind ? { outcome: outcome!, world: "" } : resultOf(machine),
    rated: isRated(match),
    at: Math.round(match.now + match.dateOffset),
    // A latecomer who never played must neither give a rating away, nor spoil the others' match.
    places: places.map((place, seat) => (seats[seat].late && !seats[seat].moved ? null : place)),
    lowestWins: machine.rules.bestScore === "lowest",
    practice: resumed === true || (record.header.seed !== undefined && record.creator !== ""),
  };
}

function takeSnapshot(match: Match, entries: number): Write["snapshot"] {
  const { machine } = match;
  match.sinceSnapshot = match.workedMs = 0;
  let state: string;
  try {
    // Without a snapshot, a journal is only slower to rebuild. The next digest tells of the cause.
    if (machine.state.legacy) pack(machine.rules, machine.state.world);
    state = machine.snapshot();
  } catch {
    return undefined;
  }
  const bytes = match.isRealTime ? 0 : state.length;
  match.stepsPerSnapshot = Math.max(STEPS_PER_SNAPSHOT, bytes / SNAPSHOT_BYTES_PER_MOVE);
  match.workPerSnapshotMs = Math.max(WORK_PER_SNAPSHOT_MS, state.length / SNAPSHOT_BYTES_PER_MS);
  return { format: SNAPSHOT_FORMAT, entries, state };
}
