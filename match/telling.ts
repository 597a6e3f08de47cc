// What a client is told beside its view, through a socket or in the same page. It runs in browsers too.
import { historyFor } from "./chat.ts";
import { endsAt } from "./deadline.ts";
import type { Match, Showing, Visitor } from "./match.ts";
import { admitsSpectators, hostOf, isRated, spectatorsOf } from "./roster.ts";
import type { Sight } from "../rules/sight.ts";
import { isHere } from "./visitors.ts";
import { isRealTime } from "../rules/contract.ts";
import { copyOf } from "../rules/data.ts";
import { commitmentTo } from "../rules/fairness.ts";
import type { LogLine } from "../rules/flow/question.ts";
import type { ShownStep } from "../rules/log.ts";
import { inputShapeOf } from "../rules/real-time/inputs.ts";
import type { RefusalCode, Refused } from "../rules/text/refusals.ts";
import { Envelope, type EnvelopeData } from "../schema/envelope.ts";
import { PROTOCOL, REFUSED, type Aside, type Hello } from "../schema/protocol.ts";
import { publicOptionsOf } from "./game.ts";

/** The most that the state's `deadline` holds: 49 days. */
const MAX_DEADLINE = 0xffff_ffff;

const BLANK = new Envelope().toJSON();

/** All of the envelope that can change in a showing without `seatsChanged`. */
export const PLAY_FIELDS = [
  "awaited",
  "deadline",
  "openedAt",
  "started",
  "onlyBots",
  "wait",
  "secretWait",
  "banks",
  "waitMs",
] as const;

/** Keeps an envelope equal to what anyone may know of a match. */
export class EnvelopeWriter {
  readonly state: EnvelopeData;

  readonly #match: Match;

  constructor(match: Match) {
    const { game, record, machine } = match;
    this.#match = match;
    this.state = Object.assign(copyOf(BLANK), {
      openedAt: Math.round(match.now + match.dateOffset),
      minSeats: machine.range.min,
      maxSeats: machine.range.max,
      version: record.header.version,
      build: game.build ?? "",
      options: JSON.stringify(publicOptionsOf(game, record.header.options)),
      table: record.table,
      private: record.private,
      seeded: record.header.seed !== undefined,
      commitment: commitmentTo(record.header.secret),
    });
  }

  update({ open, seatsChanged, onlyBots }: Showing, notice = ""): void {
    if (seatsChanged) this.#updateSeats(notice);
    this.#updatePlay(open, onlyBots);
  }

  /** The part that changes slowly: seats, host and outcome. */
  #updateSeats(notice: string): void {
    const { state } = this;
    const match = this.#match;
    const { game, record, machine, countdown, hold, rematch } = match;
    const { phase, seats, outcome } = machine.state;
    const host = hostOf(match);
    state.phase = phase;
    state.host = host;
    state.rated = isRated(match);
    state.spectators = spectatorsOf(match).length;
    state.rematch = rematch.id ?? "";
    state.stalled = match.stalled;
    state.notice = notice;
    state.watchable = admitsSpectators(match) && game.spectators?.max !== 0;
    const count = countdown?.before === "start" ? "countdown" : "recovery";
    state.heldFor = phase === "over" ? "" : countdown?.endsAt ? count : (hold?.reason ?? "");
    state.heldBy = (phase !== "over" && hold?.seats.join(" ")) || "";

    state.seats = seats.map(({ player, name, bot, out }) => ({
      player,
      name,
      connected: bot !== undefined || isHere(match, player),
      bot: bot !== undefined,
      level: bot ?? "",
      out: out ?? "",
      wantsRematch: rematch.votes.includes(player),
    }));

    if (outcome && state.secret === "") {
      state.secret = record.header.secret;
      const teams = outcome.teams && JSON.stringify(outcome.teams);
      const { winners, reason, scores = {}, halted = false, ranks } = outcome;
      state.outcome = { winners, reason, scores, halted, teams, ranks };
    }
  }

  #updatePlay({ wait: { awaited, number, secret } }: Sight, onlyBots: boolean): void {
    const state: Pick<EnvelopeData, (typeof PLAY_FIELDS)[number]> = this.state;
    const match = this.#match;
    const { phase, clock, wait } = match.machine.state;
    const named = match.isRealTime || awaited === "anyone" ? "anyone" : awaited.join(" ");
    state.awaited = phase !== "playing" || match.countdown ? "" : named;
    state.wait = number;
    state.onlyBots = onlyBots;
    if (secret || state.secretWait) state.secretWait = secret;
    if (clock) {
      state.banks = clock.banks.join(" ");
      state.waitMs = wait?.dueAt === undefined ? 0 : wait.dueAt - wait.since;
    }
    const at = endsAt(match);
    if (at === undefined) return void (state.deadline = 0);
    const ends = Math.round(at + match.dateOffset);
    // Four bytes reach only so far from `openedAt`, which moves for a deadline beyond that.
    if (ends <= state.openedAt || ends - state.openedAt > MAX_DEADLINE) state.openedAt = ends - 1;
    state.deadline = ends - state.openedAt;
  }
}

/** What one client was last told aside, in JSON, and the last line of the log that it has. */
export interface Told {
  aside?: string;
  logLine?: LogLine;
}

/** The rest of a client's sight, or undefined if it has that already. It counts as told from then on. */
export function takeAside(
  told: Told,
  sight: Sight,
  open: Sight,
  steps?: ShownStep[],
): Aside | undefined {
  const { wait, channels, view, takeback, moves, canMove } = sight;
  const aside: Aside = {};
  if (wait.secret) aside.wait = { number: wait.number, awaited: wait.mine };
  if (channels) {
    aside.channels = channels.map(({ name, readers }) => ({
      name,
      private: readers !== "everyone",
    }));
  }
  if (view?.question) aside.question = view.question;
  if (view?.actions) Object.assign(aside, { actions: view.actions, turn: wait.turn });
  if (takeback.undo ?? takeback.askedBy !== undefined) aside.takeback = takeback;
  if (moves?.length || canMove) Object.assign(aside, { moves, canMove });

  const text = isEmpty(aside) ? undefined : JSON.stringify(aside);
  const log = (view ?? open.view)?.log;
  const logLine = log?.at(-1);
  if (view && logLine !== told.logLine) aside.log = logAfter(log ?? [], told.logLine);
  else if (text === told.aside && !steps?.length) return undefined;
  if (steps?.length) aside.steps = steps;
  told.aside = text;
  told.logLine = logLine;
  return { ...aside, during: wait.number };
}

function isEmpty(aside: Aside): boolean {
  for (const _ in aside) return false;
  return true;
}

/** All of it if the socket's last line is gone, as after an undo. */
function logAfter(log: readonly LogLine[], known: LogLine | undefined): Aside["log"] {
  const index = known ? log.indexOf(known) : -1;
  return { after: log[index]?.number ?? 0, lines: log.slice(index + 1) };
}

const STATUSES: Partial<Record<RefusalCode, number>> = {
  removed: REFUSED.forbidden,
  noSpectators: REFUSED.forbidden,
  stalled: 503,
  matchMoved: 503,
};

/** The status with which a join is refused. */
export function joinStatusOf({ code }: Refused): number {
  return STATUSES[code] ?? REFUSED.noSeat;
}

/** `now` is by the match's clock. */
export function helloFor(match: Match, { player, spectating, seat }: Visitor, now: number): Hello {
  const { rules } = match.machine;
  return {
    protocol: PROTOCOL,
    player: player.id,
    spectating,
    now: Math.round(now + match.dateOffset),
    chat: historyFor(match, seat),
    ...(isRealTime(rules) && { input: inputShapeOf(rules) }),
  };
}
