import { setTimeout as sleep } from "node:timers/promises";
import { NoSuchRoom, Unanswered } from "../../rooms/services.ts";
import type { RoomServices, SeatAnswer, SeatReply, SeatRequest } from "../../rooms/services.ts";
import { ServerError } from "@colyseus/core";
import { idOf } from "../../match/move-request.ts";
import { REFUSALS, type RefusalCode, type Refused } from "../../rules/text/refusals.ts";
import { isStopping } from "../jobs/recovery.ts";
import type { Store } from "../../store/store.ts";
import { Refusing } from "./errors.ts";

/** Beyond what a request itself waits for, how long its room is given to answer. */
const ANSWER_MS = 8000;
/** A turn takes no commit, and may be asked for again. */
const TURN_MS = 2500;
/** How long, at the least, a request follows a match that is moving between processes. */
const PATIENCE_MS = 8000;
const RETRY_MS = 100;

/** Any other refusal is a conflict with the state of the match. */
const STATUSES: Partial<Record<RefusalCode, number>> = {
  needsSocket: 400,
  tooFast: 429,
  tooManyWaiting: 429,
  serverFailed: 500,
  stalled: 503,
};

/** Its answer has the turn for `join` and `turn`. Throws a `ServerError` with the refusal. */
export type AskSeat = (
  id: string,
  request: SeatRequest,
  patienceMs?: number,
) => Promise<SeatAnswer>;

/** Carries a seat's requests to its match, on whichever process that is. */
export function seatCalls(services: RoomServices, store: Store): AskSeat {
  /** Undefined if the request may or may not have been carried out. */
  async function call(id: string, request: SeatRequest): Promise<SeatReply | undefined> {
    const ms = request.type === "turn" ? (request.waitMs ?? 0) + TURN_MS : ANSWER_MS;
    try {
      const reply = await services.call(id, "overHttp", [request], ms);
      return "refusal" in reply && reply.refusal.code === "matchMoved" ? undefined : reply;
    } catch (error) {
      if (error instanceof NoSuchRoom) return afterClosing(store, id, request);
      if (error instanceof Unanswered) return undefined;
      throw error;
    }
  }

  return async (id, request, patienceMs = 0) => {
    const ends = performance.now() + Math.max(patienceMs, PATIENCE_MS);
    const givesUp = (): boolean => isStopping() || performance.now() > ends;
    for (; ; await sleep(RETRY_MS)) {
      const reply = await call(id, request).catch((error: unknown): SeatReply => {
        // The match could not be reached. A long poll has the time to wait until it can.
        const waits = patienceMs > 0 && error instanceof ServerError && error.code === 503;
        if (!waits || givesUp()) throw error;
        return { gone: true };
      });
      if (reply && "refusal" in reply) {
        throw new Refusing(reply.status ?? statusOf(reply.refusal, request), reply.refusal);
      }
      if (reply && !("gone" in reply)) return reply;
      if (givesUp() || (!reply && !isRepeatable(request))) {
        throw new Refusing(503, REFUSALS.unanswered);
      }
    }
  };
}

function isRepeatable({ type, body }: SeatRequest): boolean {
  if (type === "move") return idOf(body) !== undefined;
  return type === "turn" || type === "join";
}

function statusOf({ code }: Refused, { type }: SeatRequest): number {
  if (type === "turn" && code === "noSeat") return 403;
  return STATUSES[code] ?? 409;
}

/** A finished match whose room has closed has no views any more, but it has its result and its moves. */
async function afterClosing(
  store: Store,
  id: string,
  { type, player, body }: SeatRequest,
): Promise<SeatReply> {
  const summary = await store.summary(id);
  if (!summary) throw new ServerError(404, "There is no such match.");
  const { seats, outcome } = summary;
  const seat = seats.findIndex((each) => each.player === player.id);
  if (type === "turn" && seat < 0) return { refusal: REFUSALS.noSeat };
  const moveId = type === "move" && seat >= 0 ? idOf(body) : undefined;
  if (moveId !== undefined && (await (await store.finishedPages(id))?.holdsMove(seat, moveId)))
    return {};
  if (seat < 0 || (type !== "turn" && type !== "join")) return { refusal: REFUSALS.matchOver };
  return { turn: { phase: "over", seat, canMove: false, moves: [], wait: 0, outcome } };
}
