import { CloseCode, type Client, type Room } from "@colyseus/sdk";
import type { RefusalCode } from "../../rules/text/refusal-codes.ts";
import type { MatchSummary } from "../../schema/api.ts";
import {
  CLOSE_CODES,
  FRAME_BYTES,
  REFUSED,
  type Hello,
  type PageState,
} from "../../schema/protocol.ts";
import { releaseStateClasses } from "./colyseus/reflection.ts";
import { encodedSize, hangUp, isOpen, isUnopenedSocket } from "./colyseus/room.ts";

/** Why a match could not be created or joined. `code` is an HTTP status. */
export class JoinError extends Error {
  override name = "JoinError";
  readonly code: number;

  constructor(code: number, message: string) {
    super(message);
    this.code = code;
  }
}

/** All but the first two are final. */
export type LinkState = "online" | "reconnecting" | keyof typeof CLOSE_CODES | "closed";

/** Where a server is, and who is asking. */
export interface Endpoint {
  /** With the current token. */
  sdk(): Promise<Client>;
  /** The site's root, with its final slash. */
  root: string;
  page?: boolean;
}

interface CodedRefusal {
  code: RefusalCode;
  message: string;
}

interface LinkListener {
  /** A new socket, before anything has come through it. */
  opened(room: Room): void;
  /** Its state is complete. */
  greeted(room: Room, hello: Hello): void;
  changed(): void;
}

const NOT_FOUND = 404;
const UNAVAILABLE = 503;
const ROOM_NOT_LISTED = 522;
const FINAL_CODES = new Set<number>([...Object.values(REFUSED), NOT_FOUND]);
/** Often for the two seconds that a restart or a takeover takes, and then once a second. */
const RETRY_MS = [50, 150, ...new Array<number>(10).fill(250), 500, 500, 1000];
/** How long a first join waits for a match that is being recovered. */
const FIRST_JOIN_MS = 15_000;
const REMEMBERED_CODES = 1000;
const SILENCE_MS = 10_000;
const ANSWER_MS = 10_000;
const NO_SOCKET =
  "The match's server takes no socket: it has just stopped, or its public address is wrong.";
/** Enough for the code, the number and the type in front of a request's body. */
const HEADER_BYTES = 32;

/** A connection to one match that comes back by itself, through `joinById` and the same token. */
export class Link {
  state: LinkState = "reconnecting";
  /** The codes of recent refusals, by their sentences. */
  readonly codes = new Map<string, RefusalCode>();
  /** Why the link could not come back, if the server said. */
  refusal: JoinError | undefined;
  /** Sent with every join, if this is a page of the site. */
  page: PageState | undefined;

  readonly #endpoint: Endpoint;
  readonly #listener: LinkListener;
  #room: Room | undefined;
  #id = "";
  #spectate = false;
  #waiting: (() => void)[] = [];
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

  /** Rejects with a `JoinError`. */
  async create(method: "create" | "joinOrCreate", game: string, settings: object): Promise<void> {
    try {
      await this.#adopt(
        await this.#inTime(
          this.#endpoint
            .sdk()
            .then((sdk) => sdk[method](game, { ...settings, salt: true, page: this.page })),
        ),
      );
    } catch (error) {
      throw joinErrorOf(error);
    }
    this.#keepAlive();
  }

  /** Rejects with a `JoinError`. */
  async join(id: string, spectate: boolean): Promise<void> {
    [this.#id, this.#spectate] = [id, spectate];
    await this.#joinUntil(Date.now() + FIRST_JOIN_MS);
    if (!this.#greeted) {
      throw new JoinError(REFUSED.noSeat, `The server closed the connection (${this.state}).`);
    }
    this.#keepAlive();
  }

  /** Resolves to undefined or to the refusal. An unanswered request is sent again if `repeatable`. */
  async request(type: string, body: unknown, repeatable: boolean): Promise<string | undefined> {
    for (;;) {
      if (this.state === "reconnecting") await new Promise<void>((go) => this.#waiting.push(go));
      if (this.state !== "online") return "You are no longer connected to this match.";
      const room = this.#room!;
      const unsendable = whyUnsendable(room, body);
      if (unsendable !== undefined) return unsendable;
      try {
        await room.request(type, body, { timeout: ANSWER_MS });
        return undefined;
      } catch (error) {
        const { name, reason } = error as { name: string; reason: CodedRefusal | string };
        if (name === "rejected") return this.#noteRefusal(reason);
        if (!repeatable) return "The server did not answer. Try again.";
        if (room === this.#room) await this.ping();
      }
    }
  }

  /** The reply to a request that is asked once, or undefined if there is none. */
  async query<Reply>(type: string): Promise<Reply | undefined> {
    if (this.state !== "online") return undefined;
    const asking = this.#room!.request<undefined, Reply>(type, undefined, { timeout: ANSWER_MS });
    return asking.catch(() => undefined);
  }

  /** The round trip in milliseconds. A socket that does not answer is given up for a new one. */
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

  close(): void {
    if (this.state === "online" || this.state === "reconnecting") this.#become("closed");
    if (this.#room) hangUp(this.#room);
    this.#room = undefined;
    this.#endProbe?.();
  }

  /** Colyseus's own refusals, and those of a server before 1.1, have no code. */
  #noteRefusal(refusal: CodedRefusal | string): string {
    if (typeof refusal === "string") return refusal;
    if (this.codes.size >= REMEMBERED_CODES) this.codes.clear();
    this.codes.set(refusal.message, refusal.code);
    return refusal.message;
  }

  /** The SDK would wait for ever on a server that is paused, or a network that has gone silent. */
  #inTime(joining: Promise<Room>): Promise<Room> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#hasStray = true;
        joining.then(discard, () => {});
        reject(new Error("no answer"));
      }, ANSWER_MS);
      joining.finally(() => clearTimeout(timer)).then(resolve, reject);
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
    room.onStateChange(() => (this.#heard = true));
    this.#listener.opened(room);
    let hello: Hello;
    try {
      hello = await room.request<object, Hello>("hello", { codes: true }, { timeout: ANSWER_MS });
    } catch (error) {
      hangUp(room);
      throw error;
    }
    this.#spectate = hello.spectating;
    this.#greeted = true;
    this.#listener.greeted(room, hello);
    if (this.state === "reconnecting") this.#become("online");
  }

  async #joinUntil(deadline: number): Promise<void> {
    for (let attempt = 0; this.state === "reconnecting"; attempt++) {
      try {
        const settings = { spectate: this.#spectate, salt: true, page: this.page };
        return await this.#adopt(
          await this.#inTime(this.#endpoint.sdk().then((sdk) => sdk.joinById(this.#id, settings))),
        );
      } catch (cause) {
        let error = joinErrorOf(cause);
        if (error.code === ROOM_NOT_LISTED) error = await this.#whyNotListed();
        if (FINAL_CODES.has(error.code) || Date.now() > deadline) throw error;
      }
      // Spread out, since all the clients of a dead process come back together.
      const ms = RETRY_MS[Math.min(attempt, RETRY_MS.length - 1)] * (0.5 + Math.random() / 2);
      await new Promise((resume) => setTimeout(resume, ms));
    }
  }

  async #whyNotListed(): Promise<JoinError> {
    const url = new URL(`api/matches/${encodeURIComponent(this.#id)}`, this.#endpoint.root);
    const response = await fetch(url, { signal: AbortSignal.timeout(ANSWER_MS) }).catch(
      () => undefined,
    );
    if (response?.status === NOT_FOUND) return new JoinError(NOT_FOUND, "There is no such match.");
    const summary = (await response?.json().catch(() => {})) as MatchSummary | undefined;
    return summary?.open === false
      ? new JoinError(NOT_FOUND, "The match is over.")
      : new JoinError(UNAVAILABLE, "No server has this match just now. Try again.");
  }

  #dropped(room: Room, code: number): void {
    if (room !== this.#room) return;
    this.#room = undefined;
    hangUp(room);
    // A request that found this socket closing waits for the probe before it is sent again.
    this.#endProbe?.();
    const farewell = Object.entries(CLOSE_CODES).find(([, each]) => each === code)?.[0];
    if (farewell === "replaced" && this.#hasStray) this.#hasStray = false;
    else if (farewell) return this.#become(farewell as LinkState);
    if (this.state !== "online") return;
    this.#become("reconnecting");
    this.#joinUntil(Infinity).catch((error: JoinError) => {
      if (this.state !== "reconnecting") return;
      this.refusal = error;
      this.#become(error.code === NOT_FOUND ? "finished" : "removed");
    });
  }

  #become(state: LinkState): void {
    this.state = state;
    if (state !== "reconnecting") for (const go of this.#waiting.splice(0)) go();
    if (state !== "reconnecting" && state !== "online") {
      clearInterval(this.#heartbeat);
      globalThis.document?.removeEventListener("visibilitychange", this.#check);
      globalThis.removeEventListener?.("online", this.#check);
    }
    this.#listener.changed();
  }

  // A phone that wakes up, or changes networks, holds a dead socket that reports nothing.
  #keepAlive(): void {
    if (this.state !== "online" && this.state !== "reconnecting") return;
    this.#heartbeat = setInterval(() => {
      if (!this.#heard) this.#check();
      this.#heard = false;
    }, SILENCE_MS);
    globalThis.document?.addEventListener("visibilitychange", this.#check);
    globalThis.addEventListener?.("online", this.#check);
  }

  readonly #check = (): void => void this.ping();
}

/** Such a request would fail, or cost the socket, each time that it was repeated. */
function whyUnsendable(room: Room, body: unknown): string | undefined {
  try {
    if (encodedSize(room, body) + HEADER_BYTES <= FRAME_BYTES) return undefined;
    return `That is too large: a request can have at most ${FRAME_BYTES} bytes.`;
  } catch {
    return "That cannot be sent: it is not plain data.";
  }
}

function discard(room: Room): void {
  room.reconnection.enabled = false;
  releaseStateClasses(room);
  hangUp(room);
}

function joinErrorOf(error: unknown): JoinError {
  const { code, message } = error as { code?: unknown; message?: string };
  if (typeof code === "number" && code >= 400 && code < 600) return new JoinError(code, message!);
  if (isUnopenedSocket(error)) return new JoinError(UNAVAILABLE, NO_SOCKET);
  return new JoinError(UNAVAILABLE, "The server cannot be reached.");
}
