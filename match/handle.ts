// The only way into a match: an event and the time go in, and effects come out.
import type { Inputs, Seat } from "../rules/contract.ts";
import { expectUntouched } from "../rules/digest.ts";
import type { Step } from "../rules/journal.ts";
import { seatOf } from "../rules/state.ts";
import { Refusal } from "../rules/text/refusal.ts";
import { REFUSALS, refused, type Refused } from "../rules/text/refusals.ts";
import { startOf } from "../rules/undo/undo.ts";
import { onlyBotsPlay } from "../rules/waits/only-bots.ts";
import { noteActions } from "./actions.ts";
import { regulateBots } from "./arena.ts";
import { arrive, depart, expect, expectNoMore, followAccount } from "./arrival.ts";
import { noteThought, wakeBots } from "./bots.ts";
import { say } from "./chat.ts";
import { giveBack, noteHealth, regulateTime, skip, SLOW_COMMIT_MS } from "./deadline.ts";
import { hasCome, passDue, patienceAt, sleepAt } from "./due.ts";
import { considerHold, considerStart, countDown, paceOf, recallUnseen } from "./lobby.ts";
import { noteTurnGiven } from "./missed-turns.ts";
import { touch } from "./match.ts";
import { abort, take } from "./steps.ts";
import type { Asker, Direction, Effect, Match, Player, Showing, Visitor } from "./match.ts";
import { askRematch, noteRematch, watchVotes } from "./rematch.ts";
import { recallReminders } from "./reminders.ts";
import { REQUESTS, type RequestName } from "./requests.ts";
import { admitsSpectators, isRated, seatFor, watchesOn } from "./roster.ts";
import { sight, type Sight } from "../rules/sight.ts";
import type { Write } from "./stored.ts";
import { regulateTicks, tick, ticked, ticksPerPatch } from "./ticks.ts";
import { dismiss, noteAbsence, noteAttendance } from "./visitors.ts";
import { isOutgrown, seal, takeWrite } from "./write.ts";

/** These may run the game's code and change what is shown, so none comes while a commit is under way. */
export type Event = { asker?: Asker } & (
  | { type: "open"; steps: readonly Step[]; visitors: readonly Visitor[] }
  | { type: "arrive"; visitor: Visitor; data?: unknown; salts?: boolean; returning?: boolean }
  /** Unless it `isMeant`, the connection may only have dropped. */
  | { type: "leave"; visitor: Visitor; isMeant?: boolean }
  | { type: "ask"; visitor: Visitor; name: RequestName; body: unknown }
  | { type: "inputs"; inputs: Inputs }
  | { type: "due" }
  | { type: "thought"; seat: Seat; job: number; found?: { move: unknown } }
  | { type: "rematched"; made: { id: string } | Refused }
  | { type: "account"; account: Required<Player> }
  /** From the operator. */
  | { type: "step"; step: Step }
  | { type: "remove"; player: string }
  /** From the dev page. */
  | { type: "direct"; direction: Direction }
  | { type: "skip" }
  /** The game's code has thrown elsewhere or, with `stopped`, has had to be stopped. */
  | { type: "fault"; error: unknown; stopped?: boolean }
  /** Something that the match is shown with has changed, such as the operator's notice. */
  | { type: "refresh" }
  /** Stands in for a request that cannot be granted. */
  | { type: "refuse"; refusal: Refused }
  | { type: "stopping" }
  /** A finished match need linger no longer. */
  | { type: "retire" }
  /** Ends a run of events. It gives the commit and the showing for them all. */
  | { type: "settle" }
);

/** These run none of the game's code, and may come at any time. */
export type Notice = { asker?: Asker } & (
  | { type: "expect"; player: string; holdsSeat: boolean }
  | { type: "cancel"; player: string }
  | { type: "chat"; visitor: Visitor; body: unknown }
  /** A visitor's `http` has changed. */
  | { type: "attend" }
  | { type: "turnGiven"; seat: Seat; wait: number }
  | { type: "health"; trouble: Match["trouble"]; unnoticedMs: number }
  /** The process has not run for so long. */
  | { type: "suspended"; ms: number }
  /** The inputs of the tick that was due have been taken, and will come with the next one's. */
  | { type: "gathered" }
  | { type: "stalled" }
  | { type: "committed"; write: Write }
);

export const DUE: Event = { type: "due" };
export const SETTLE: Event = { type: "settle" };

export function isMove(event: Event): event is Event & { type: "ask" } {
  return event.type === "ask" && event.name === "move";
}

export function isTick({ type }: Event): boolean {
  return type === "inputs";
}

/** Adds its effects to those that it is given. */
export function handle(
  match: Match,
  event: Event | Notice,
  now: number,
  effects: Effect[] = [],
): Effect[] {
  match.effects = effects;
  match.now = now;
  let refusal: Refused | undefined;
  try {
    refusal = dispatch(match, event) ?? undefined;
  } catch (error) {
    const isAnswer = error instanceof Refusal && event.asker !== undefined;
    refusal = isAnswer ? refused(error.message, error.code) : REFUSALS.gameFailed;
    if (!isAnswer) abort(match, error);
  }
  const isAnswered = !refusal && event.type === "ask" && event.name === "rematch";
  if (event.asker && !isAnswered)
    effects.push({ type: "answer", asker: event.asker, reply: { refusal } });
  return effects;
}

function dispatch(match: Match, event: Event | Notice): Refused | undefined | void {
  switch (event.type) {
    case "ask":
      if (event.name === "rematch") return askRematch(match, event.visitor, event.asker!);
      return REQUESTS[event.name](match, event.visitor, event.body);
    case "settle":
      return settle(match);
    case "committed":
      return noteCommit(match, event.write);
    case "inputs":
      return tick(match, event.inputs);
    case "gathered":
      return ticked(match);
    case "due":
      ticked(match);
      return passDue(match);
    case "open":
      return open(match, event.steps, event.visitors);
    case "expect":
      return expect(match, event.player, event.holdsSeat);
    case "cancel":
      return expectNoMore(match, ({ player }) => player === event.player);
    case "arrive":
      return arrive(match, event.visitor, event);
    case "leave":
      return depart(match, event.visitor, event.isMeant);
    case "attend":
      return noteAttendance(match);
    case "turnGiven":
      return noteTurnGiven(match, event.seat, event.wait);
    case "chat":
      return say(match, event.visitor, event.body);
    case "thought":
      return noteThought(match, event.seat, event.job, event.found);
    case "rematched":
      return noteRematch(match, event.made);
    case "account":
      return followAccount(match, event.account);
    case "step":
      return take(match, event.step);
    case "remove":
      return remove(match, event.player);
    case "direct":
      match.direction = event.direction;
      match.countdown = undefined;
      match.bots = [];
      return touch(match);
    case "skip":
      if (match.machine.state.wait?.dueAt === undefined) return refused("No deadline is pending.");
      return skip(match);
    case "fault":
      match.blind ||= event.stopped === true;
      return abort(match, event.error);
    case "health":
      return noteHealth(match, event.trouble, event.unnoticedMs);
    case "suspended":
      return giveBack(match, event.ms);
    case "stalled":
      match.stalled = true;
      regulateTime(match);
      return giveBack(match, match.now - match.committingSince!);
    case "refuse":
      return event.refusal;
    case "stopping":
      return void (match.stopping = true);
    case "retire":
      return void (match.ended && (match.closing = "finished"));
    case "refresh":
      return touch(match);
  }
}

/** `visitors` are the seats over HTTP, which are here from the start. */
function open(match: Match, steps: readonly Step[], visitors: readonly Visitor[]): void {
  const { machine } = match;
  if (!match.blind) match.pace = paceOf(match.game, match.record.header.options);
  if (match.created) recallReminders(match, match.wokenAt !== undefined);
  if (match.created && machine.state.phase === "playing") recallUnseen(match);
  for (const step of steps) {
    take(
      match,
      step.type === "start" ? { ...step, ...startOf(machine.rules, isRated(match)) } : step,
    );
  }
  match.visitors = visitors;
  const resumes = match.created || machine.state.resumed;
  if (resumes && match.isRealTime && machine.state.phase === "playing")
    countDown(match, "recovery");
}

function remove(match: Match, player: string): void {
  const seat = seatOf(match.machine.state, player);
  dismiss(match, (visitor) => visitor.player.id === player, "removed");
  if (seat !== undefined) take(match, { type: "leave", seat, reason: "removed" });
}

function noteCommit(match: Match, write: Write): void {
  const tookMs = match.now - match.committingSince!;
  match.committingSince = undefined;
  match.created = true;
  match.length += write.entries.length;
  match.ended ||= write.ending !== undefined;
  if (match.stalled) {
    match.stalled = false;
    if (match.isRealTime && !match.ended) countDown(match, "recovery");
    regulateTime(match);
    regulateTicks(match);
    touch(match);
  } else if (tookMs > SLOW_COMMIT_MS && !match.machine.state.wait?.secret) {
    // In a secret wait, a deadline that moved would tell everyone of a move.
    giveBack(match, tookMs);
  }
}

function settle(match: Match): void {
  const { machine } = match;
  if (hasCome(match, patienceAt(match))) touch(match);
  if (machine.state.phase === "lobby") considerStart(match);
  if (machine.state.phase !== "lobby" && (match.countdown ?? match.unseen ?? match.hold)) {
    considerHold(match);
  }
  if (match.changed === "seats") {
    if (match.record.arena) regulateBots(match);
    if (!admitsSpectators(match)) dismiss(match, ({ spectating }) => spectating, "removed");
    noteAbsence(match);
    watchVotes(match);
  }
  noteAttendance(match);
  regulateTime(match);
  const isShown = match.changed !== "nothing" || match.unshownTicks >= ticksPerPatch(match);
  // Ticks are stored just before they are shown.
  const stores =
    isShown ||
    !match.isRealTime ||
    match.chatToStore ||
    match.stopping ||
    match.stoppedAt !== undefined;
  const digest = stores ? seal(match) : undefined;
  const showing = isOutgrown(match) ? undefined : look(match, isShown, digest);
  regulateTicks(match);
  if (machine.state.phase === "over") match.finishedAt ??= match.now;
  // Not in the batch that opens it, whose caller is about to use it.
  if (match.settledAt > -Infinity && hasCome(match, sleepAt(match))) match.closing = "asleep";
  // Its players come back by themselves, to a room of the new build.
  if (isOutgrown(match)) match.closing = machine.state.outcome ? "finished" : "asleep";
  if (machine.upgrades.failed) match.effects.push({ type: "stays", ...machine.upgrades.failed });
  machine.upgrades.failed = undefined;
  match.settledAt = match.now;

  const write = stores ? takeWrite(match) : undefined;
  if (write) {
    match.committingSince = match.now;
    match.effects.push({ type: "commit", write });
  }
  if (showing) match.effects.push({ type: "show", showing });
}

/** Asks the game's code for all that follows from its steps. If that throws, the match is aborted. */
function look(match: Match, isShown: boolean, digest?: number): Showing | undefined {
  if (!match.blind) {
    try {
      if (!match.isRealTime && !match.countdown) wakeBots(match);
      const { machine } = match;
      const showing = isShown
        ? machine.looking(() => showingOf(match, sight(match, "public")))
        : undefined;
      if (digest !== undefined) expectUntouched(machine.rules, machine.state, digest);
      return showing;
    } catch (error) {
      abort(match, error);
    }
  }
  match.bots = [];
  const wait = { awaited: [], mine: false, secret: false, number: 0, dueAt: undefined };
  const blank: Sight = {
    seat: undefined,
    eyes: "public",
    view: undefined,
    wait,
    takeback: {},
    channels: undefined,
  };
  return isShown || match.changed !== "nothing" ? showingOf(match, blank, true) : undefined;
}

function showingOf(match: Match, open: Sight, isBlank = false): Showing {
  const sights = match.visitors.map((visitor): [Visitor, Sight] => {
    const seat = seatFor(match, visitor);
    if (isBlank) return [visitor, { ...open, seat }];
    const withMoves = visitor.needsMoves;
    const looking = { open, withMoves, watchesOn: seat !== undefined && watchesOn(match, seat) };
    return [visitor, sight(match, seat ?? "spectator", looking)];
  });
  const { rules, state } = match.machine;
  const mayEnd = !isBlank && state.phase === "playing" && !match.record.standing;
  const onlyBots = mayEnd && onlyBotsPlay(rules, state.seats, () => open.view!.shared);
  const seatsChanged = match.changed === "seats";
  match.changed = "nothing";
  match.unshownTicks = 0;
  if (match.reseated.length > 0) match.reseated = [];
  for (const [, seen] of sights) noteActions(match, seen);
  const shown = match.machine.takeShown();
  return { open, sights, shown, events: match.machine.takeEmitted(), onlyBots, seatsChanged };
}
