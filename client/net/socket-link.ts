import { CloseCode, type SeatReservation, type Room } from "@colyseus/sdk";
import { REFUSALS, refused, type Refused } from "../../rules/text/refusals.ts";
import type { MatchSummary } from "../../schema/api.ts";
import { SPECTATOR_KEY, type EnvelopeData } from "../../schema/envelope.ts";
import {
  ASIDE,
  CLOSE_CODES,
  FRAME_BYTES,
  PROTOCOL,
  REFUSED,
  type Hello,
  type PageState,
} from "../../schema/protocol.ts";
import { readView } from "../../schema/read.ts";
import type { Feed } from "../frames/live-frames.ts";
import { followHeldInputs, openInputStream } from "./colyseus/input-stream.ts";
import { releaseStateClasses } from "./colyseus/reflection.ts";
import { encodedSize, hangUp, isOpen } from "./colyseus/room.ts";
import { UNAVAILABLE, type Endpoint } from "./endpoint.ts";
import { JoinError, NOT_FOUND } from "./join-error.ts";
import { isFinal, NOT_CONNECTED, NOT_PLAIN, type Greeting } from "./link.ts";
import type { Link, LinkListener, LinkState } from "./link.ts";
import { ServerClock } from "./server-clock.ts";

type State = EnvelopeData & { shared: object; own: Map<string, object> };

interface Request {
  type: string;
  body: unknown;
  repeatable: boolean;
  /** The socket on which its answer may still come. */
  room?: Room;
  /** What is known of it without an answer. */
  verdict: Refused | undefined;
  resolve(refusal: Refused | undefined): void;
}

/** The library and the server speak different protocols. */
export const OUTDATED = 426;
const CONFLICT = 409;
const ROOM_NOT_LISTED = 522;
const FINAL_CODES = new Set<number>([...Object.values(REFUSED), NOT_FOUND, OUTDATED]);
/** Often for the two seconds that a restart or a takeover takes, and then once a second. */
const RETRY_MS = [50, 150, ...new Array<number>(10).fill(250), 500, 500, 1000];
/** How long a first join waits for a match that is being recovered. */
const FIRST_JOIN_MS = 15_000;
const SILENCE_MS = 10_000;
const ANSWER_MS = 10_000;
const NO_ANSWER = "The server did not answer. Try again.";
const IN_DOUBT = refused("The server did not answer, so that may have counted.", "unanswered");
/** Enough for the code, the number and the type in front of a request's body. */
const HEADER_BYTES = 32;

/** A connection to one match that comes back by itself, through `joinById` and the same token. */
export class SocketLink implements Link {
  state: LinkState = "reconnecting";
  refusal: JoinError | undefined;
  page: PageState | undefined;

  readonly #clock = new ServerClock(() => this.#setClock());
  readonly #endpoint: Endpoint;
  readonly #listener: LinkListener;
  /** The unanswered ones, in the order in which they were made and are repeated. */
  readonly #requests = new Set<Request>();
  #room: Room | undefined;
  #id = "";
  #spectate = false;
  #greeted = false;
  #heard = false;
  /** A join that was given up may yet get through, and replace this link's own newer socket. */
  #hasStray = false;
  #probing: Promise<number | undefined> | undefined;
  #endProbe: ((ms?: number) => void) | undefined;
  #heartbeat: ReturnType<typeof setInterval> | undefined;

  constructor(endpoint: Endpoint, listener: LinkListener) {
    this.#endpoint = endpoint;
    this.#listener = listener;
    if (endpoint.page) this.page = "loading";
  }

  /** Rejects with a `JoinError`, or the signal's reason. */
  create(
    method: "create" | "joinOrCreate",
    game: string,
    settings: object,
    signal?: AbortSignal,
  ): Promise<void> {
    const enter = (): Promise<void> => this.#enter(method, game, settings);
    return this.#begin(method === "create" ? enter() : this.#endpoint.inTurn(game, enter), signal);
  }

  /** Rejects with a `JoinError`, or the signal's reason. */
  join(id: string, spectate: boolean, signal?: AbortSignal): Promise<void> {
    [this.#id, this.#spectate] = [id, spectate];
    const deadline = Date.now() + FIRST_JOIN_MS;
    const joining = (): Promise<void> => this.#retry(() => this.#enterById(), deadline);
    return this.#begin(this.#endpoint.inTurn(id, joining), signal);
  }

  serverNow(): number {
    return this.#clock.now();
  }

  request(type: string, body: unknown, repeatable: boolean): Promise<Refused | undefined> {
    return new Promise((resolve) => {
      const request = { type, body, repeatable, verdict: NOT_CONNECTED, resolve };
      this.#requests.add(request);
      void this.#send(request);
    });
  }

  async query<Reply>(type: string): Promise<Reply | undefined> {
    if (this.state !== "online") return undefined;
    const asking = this.#room!.request<undefined, Reply>(type, undefined, { timeout: ANSWER_MS });
    return asking.catch(() => undefined);
  }

  /** A socket that does not answer is given up for a new one. */
  ping(): Promise<number | undefined> {
    const room = this.#room;
    if (!room || this.state !== "online") return Promise.resolve(undefined);
    this.#probing ??= new Promise<number | undefined>((resolve) => {
      this.#heard = false;
      const timer = setTimeout(() => {
        if (!this.#heard || !isOpen(room)) this.#dropped(room, CloseCode.ABNORMAL_CLOSURE);
        resolve(undefined);
      }, ANSWER_MS / 2);
      this.#endProbe = (ms) => {
        clearTimeout(timer);
        resolve(ms);
      };
      room.ping(this.#endProbe);
    }).finally(() => (this.#probing = undefined));
    return this.#probing;
  }

  /** The socket stays for the answers that are on their way, such as that to a match's last move. */
  close(): void {
    if (!isFinal(this.state)) this.#become("closed");
    if (this.#requests.size > 0) return;
    // A page of the site also leaves in order to come back with another build.
    if (this.#room && isOpen(this.#room) && !this.page) void this.#room.leave();
    if (this.#room) hangUp(this.#room);
    this.#room = undefined;
    this.#endProbe?.();
  }

  /** Sends, keeps or settles a request, as the link now allows. */
  async #send(request: Request): Promise<void> {
    const room = this.#room;
    if (!this.#requests.has(request) || (room && request.room === room)) return;
    if (isFinal(this.state) || (request.verdict === IN_DOUBT && !request.repeatable))
      return this.#settle(request, request.verdict);
    if (!room || this.state !== "online") return;
    const unsendable = whyUnsendable(room, request.body);
    if (unsendable) return this.#settle(request, unsendable);
    request.room = room;
    if (isOpen(room)) request.verdict = IN_DOUBT;
    try {
      await room.request(request.type, request.body, { timeout: ANSWER_MS });
      this.#settle(request, undefined);
    } catch (error) {
      const { name, reason } = error as { name: string; reason: Refused };
      if (name === "rejected") return this.#settle(request, reason);
      if (room === this.#room) await this.ping();
      if (request.room === room) request.room = undefined;
      void this.#send(request);
    }
  }

  #settle(request: Request, refusal: Refused | undefined): void {
    this.#requests.delete(request);
    request.resolve(refusal);
    if (this.state === "closed") this.close();
  }

  async #begin(joining: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
    let cancel!: () => void;
    const cancelled = new Promise<void>((resolve) => {
      cancel = () => resolve(this.close());
    });
    if (signal?.aborted) cancel();
    signal?.addEventListener("abort", cancel);
    try {
      await Promise.race([joining, cancelled]);
    } finally {
      signal?.removeEventListener("abort", cancel);
    }
    signal?.throwIfAborted();
    if (!this.#greeted) {
      throw new JoinError(REFUSED.noSeat, `The server closed the connection (${this.state}).`);
    }
    this.#keepAlive();
  }

  /** One try. A link that has been closed meanwhile takes no further step. */
  async #enter(method: string, target: string, settings: object): Promise<void> {
    // React's StrictMode cancels its first join in the same task, and that one should take no seat.
    await Promise.resolve();
    if (this.state !== "reconnecting") return;
    const reservation = await this.#ask<SeatReservation>(
      `/matchmake/${method}/${encodeURIComponent(target)}`,
      { ...settings, salt: true, page: this.page },
    );
    if (this.state !== "reconnecting") return;
    await this.#adopt(await this.#open(reservation));
  }

  async #enterById(): Promise<void> {
    try {
      await this.#enter("joinById", this.#id, {
        spectate: this.#spectate,
        returning: this.#listener.isOut(),
      });
    } catch (error) {
      if ((error as JoinError).code !== ROOM_NOT_LISTED) throw error;
      const summary = await this.#ask<MatchSummary>(`/api/matches/${encodeURIComponent(this.#id)}`);
      if (summary.open !== false)
        throw new JoinError(UNAVAILABLE, "No server has this match just now. Try again.");
      // An arena's journal does not go back far enough.
      if (!summary.arena) await this.#lookUpMoves();
      if (this.#greeted && this.state === "reconnecting") this.#listener.missedEnd(summary);
      throw new JoinError(NOT_FOUND, "The match is over.");
    }
  }

  /** Once the room has closed, only the API can say whether a move counted. */
  async #lookUpMoves(): Promise<void> {
    for (const request of this.#requests) {
      if (request.type !== "move" || request.verdict !== IN_DOUBT) continue;
      request.verdict = await this.#ask(
        `/api/matches/${this.#id}/moves`,
        request.body as object,
      ).then(
        () => undefined,
        ({ code }: JoinError) => (code === CONFLICT ? REFUSALS.matchOver : IN_DOUBT),
      );
    }
  }

  async #retry(attempt: () => Promise<void>, deadline: number): Promise<void> {
    for (let failures = 0; this.state === "reconnecting"; failures++) {
      try {
        return await attempt();
      } catch (error) {
        if (FINAL_CODES.has((error as JoinError).code) || Date.now() > deadline) throw error;
      }
      // Spread out, since all the clients of a dead process come back together.
      const ms = RETRY_MS[Math.min(failures, RETRY_MS.length - 1)] * (0.5 + Math.random() / 2);
      await new Promise((resume) => setTimeout(resume, ms));
    }
  }

  #ask<Answer>(path: string, body?: object): Promise<Answer> {
    const patience = new AbortController();
    return inTime(this.#endpoint.ask(path, body, patience.signal), () => patience.abort());
  }

  #open(reservation: SeatReservation): Promise<Room> {
    const opening = this.#endpoint.open(reservation);
    return inTime(opening, () => {
      this.#hasStray = true;
      opening.then(discard, () => {});
    });
  }

  async #adopt(room: Room): Promise<void> {
    // The SDK's own reconnection needs the process that it lost, and gives up on a young room.
    room.reconnection.enabled = false;
    releaseStateClasses(room);
    if (this.state === "closed") return hangUp(room);
    this.#id = room.roomId;
    this.#room = room;
    room.onLeave((code) => this.#dropped(room, code));
    this.#listenTo(room);
    const held = followHeldInputs(room);
    const ask = <Reply>(type: string): Promise<Reply> =>
      room.request<undefined, Reply>(type, undefined, { timeout: ANSWER_MS }).catch(() => {
        hangUp(room);
        throw new JoinError(UNAVAILABLE, NO_ANSWER);
      });
    const hello = await ask<Hello>("hello");
    if (hello.protocol !== PROTOCOL) {
      this.#room = undefined;
      hangUp(room);
      throw mismatchWith(hello);
    }
    this.#spectate = hello.spectating;
    this.#greeted = true;
    this.#clock.set(hello.now);
    this.#listener.greeted(greetingOf(room, hello, held));
    if (this.#listener.needsMoves()) await ask("listMoves");
    if (this.state === "reconnecting") this.#become("online");
  }

  #listenTo(room: Room): void {
    const listener = this.#listener;
    listener.opened();
    const isHeeded = (): boolean => room === this.#room && !isFinal(this.state);
    const { aside, fixed, event, chat } = listener;
    for (const [type, hear] of Object.entries({ [ASIDE]: aside, fixed, event, chat }))
      room.onMessage(type, (message: never) => isHeeded() && hear(message));
    room.onStateChange(() => {
      this.#heard = true;
      if (isHeeded()) listener.patched();
    });
  }

  async #setClock(): Promise<void> {
    const hello = await this.query<Hello>("hello");
    if (!hello) return;
    this.#clock.set(hello.now);
    this.#listener.changed();
  }

  #dropped(room: Room, code: number): void {
    if (room !== this.#room) return;
    this.#room = undefined;
    hangUp(room);
    this.#endProbe?.();
    if (this.state === "closed") return;
    const farewell = Object.entries(CLOSE_CODES).find(([, each]) => each === code)?.[0];
    if (farewell === "replaced" && this.#hasStray) this.#hasStray = false;
    else if (farewell) return this.#become(farewell as LinkState);
    if (this.state !== "online") return;
    this.#become("reconnecting");
    const attempt = (): Promise<void> => this.#endpoint.inTurn(this.#id, () => this.#enterById());
    this.#retry(attempt, Infinity).catch((error: JoinError) => {
      if (this.state !== "reconnecting") return;
      this.refusal = error;
      this.#become(stateAfter(error));
    });
  }

  #become(state: LinkState): void {
    this.state = state;
    // Before any listener can make a new one.
    for (const request of this.#requests) void this.#send(request);
    if (isFinal(state)) {
      clearInterval(this.#heartbeat);
      globalThis.document?.removeEventListener("visibilitychange", this.#check);
      globalThis.removeEventListener?.("online", this.#check);
    }
    this.#listener.changed();
  }

  // A phone that wakes up, or changes networks, holds a dead socket that reports nothing.
  #keepAlive(): void {
    if (isFinal(this.state)) return;
    this.#heartbeat = setInterval(() => {
      if (!this.#heard) this.#check();
      this.#heard = false;
    }, SILENCE_MS);
    globalThis.document?.addEventListener("visibilitychange", this.#check);
    globalThis.addEventListener?.("online", this.#check);
  }

  readonly #check = (): void => void this.ping();
}

function greetingOf(room: Room, hello: Hello, held: Feed["held"]): Greeting {
  const state = room.state as State;
  return {
    id: room.roomId,
    hello,
    state,
    views(seat) {
      if (!state.started) return undefined;
      // A seat that is out may have been given the spectators' view beside its own.
      const own = state.own.get(SPECTATOR_KEY) ?? state.own.get(String(seat));
      return { shared: readView(state.shared), own: readView(own) };
    },
    feed: hello.input && openInputStream(room, hello.input, held),
  };
}

function mismatchWith({ protocol }: Hello): JoinError {
  const message =
    protocol > PROTOCOL
      ? "The server has a newer Roomwright than this client. Reload the page, or upgrade the client."
      : "The server has an older Roomwright than this client. Upgrade the server.";
  return new JoinError(OUTDATED, message);
}

/** What becomes of a link that the server will not take back. */
function stateAfter({ code }: JoinError): LinkState {
  if (code === NOT_FOUND) return "finished";
  if (code === OUTDATED) return "outdated";
  return code === REFUSED.badToken ? "signedOut" : "removed";
}

/** Such a request would fail, or cost the socket, each time that it was repeated. */
function whyUnsendable(room: Room, body: unknown): Refused | undefined {
  try {
    if (encodedSize(room, body) + HEADER_BYTES <= FRAME_BYTES) return undefined;
    return refused(`That is too large: a request can have at most ${FRAME_BYTES} bytes.`);
  } catch {
    return NOT_PLAIN;
  }
}

function discard(room: Room): void {
  room.reconnection.enabled = false;
  releaseStateClasses(room);
  hangUp(room);
}

/** A server that is paused, or a network that has gone silent, would be waited on for ever. */
function inTime<Answer>(asking: Promise<Answer>, giveUp: () => void): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new JoinError(UNAVAILABLE, NO_ANSWER));
      giveUp();
    }, ANSWER_MS);
    asking.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}
