import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Room, SeatReservation } from "@colyseus/sdk";
import type { Feed } from "../client/frames/live-frames.ts";
import { newGuest } from "../client/net/connection.ts";
import { Endpoint } from "../client/net/endpoint.ts";
import { JoinError } from "../client/net/join-error.ts";
import { isFinal } from "../client/net/link.ts";
import { SocketLink } from "../client/net/socket-link.ts";
import { LiveMatch } from "../client/net/live-match.ts";
import { messageOf } from "../rules/text/refusal.ts";
import type { Fixture, Plan } from "./plan.ts";
import { Player, type Recorder, type Send } from "./player.ts";
import { countBytes } from "./wire.ts";

const TOO_MANY_REQUESTS = 429;
/** A move or a join that takes longer than this is an error. */
const PATIENCE_MS = 10_000;
const RETRY_MS = 1000;
const ASK_AGAIN_MS = 200;
const POLL_MS = 20;
/** Of those who go: the others come back to their seats after up to `MAX_AWAY_MS`. */
const QUITTERS = 1 / 3;
const MAX_AWAY_MS = 3000;

/** What all the tables of one worker share. */
export interface Hall {
  plan: Plan;
  recorder: Recorder;
  /** The server turns requests away for their rate, so going on would measure nothing. */
  rateLimited(message: string): void;
  /** The players resign a match that has lasted this long. */
  matchMs?: number;
  /** Is told of each connection, the host's with index 0, and makes its moves. */
  witness?(match: LiveMatch, index: number): Send;
}

/** A group of players who play one match after another: the load test's, and the fault run's. */
export class Table {
  readonly players = new Set<Player>();
  /** Resolves once the table has been closed and its players have gone. */
  readonly done: Promise<void>;

  readonly #hall: Hall;
  readonly #fixture: Fixture;
  readonly #tokens: (string | undefined)[] = [];
  readonly #closing = new AbortController();
  /** When each unanswered join began. */
  readonly #joining = new Set<{ since: number }>();
  readonly #connections = new Set<LiveMatch>();
  /** Each seat's inputs, as its latest socket takes them. */
  readonly #feeds: (Feed | undefined)[] = [];
  #played = 0;

  constructor(hall: Hall, fixture: Fixture) {
    this.#hall = hall;
    this.#fixture = fixture;
    setMaxListeners(fixture.players + 1, this.#closing.signal);
    this.done = this.#run();
  }

  /** The players wait for their answers, resign and go. */
  close(): void {
    this.#closing.abort();
  }

  /** The players go at once, whatever they wait for. */
  abandon(): void {
    this.close();
    this.#leave();
  }

  /** Counts as errors the moves and joins that have waited too long. */
  giveUpOverdue(patienceMs = PATIENCE_MS): void {
    const limit = performance.now() - patienceMs;
    for (const player of this.players) {
      if ((player.waitingSince ?? Infinity) > limit) continue;
      player.giveUp();
      this.#hall.recorder.fail(`a move got no answer in ${this.#fixture.game.name}`);
    }
    for (const join of this.#joining) {
      if (join.since > limit) continue;
      this.#joining.delete(join);
      this.#hall.recorder.fail("a join got no answer");
    }
  }

  async #run(): Promise<void> {
    while (!this.#closing.signal.aborted) {
      try {
        await this.#playMatch().finally(() => this.#leave());
        this.#played++;
      } catch (error) {
        this.#noteFailure(error);
        await this.#pause(RETRY_MS);
      }
    }
  }

  #leave(): void {
    for (const match of this.#connections) match.leave();
    this.#connections.clear();
  }

  async #playMatch(): Promise<void> {
    const { game, players } = this.#fixture;
    const { options, rated } = this.#hall.plan;
    const settings = { options, private: !rated };
    const host = await this.#enter(0, (link) => link.create("create", game.name, settings));
    const others = await Promise.allSettled(
      Array.from({ length: players - 1 }, (_, index) =>
        this.#enter(index + 1, (link) => link.join(host.id, false)),
      ),
    );
    const matches = [host, ...others.flatMap((each) => ("value" in each ? each.value : []))];
    const failure = others.find((each) => each.status === "rejected");
    if (failure) {
      // First, since a server that has gone takes no resignation either.
      this.#noteFailure(failure.reason);
      await Promise.all(matches.map(resign));
      return this.#pause(RETRY_MS);
    }
    const playing = Promise.all(matches.map((match, index) => this.#attend(match, index)));
    if (players < host.maxSeats) void start(host);
    const outcome = (await playing).find((match) => match.outcome)?.outcome;
    if (outcome?.halted) this.#hall.recorder.fail(`a match ended as ${outcome.reason}`);
    else if (outcome && !this.#closing.signal.aborted) this.#hall.recorder.sample.finished++;
  }

  /** Plays one seat to the end, and resolves to its last connection. */
  async #attend(first: LiveMatch, index: number): Promise<LiveMatch> {
    const { plan, recorder } = this.#hall;
    for (let match = first; ;) {
      const eager = this.#played === 0 && match === first;
      const send = this.#hall.witness?.(match, index);
      const feed = (): Feed | undefined => this.#feeds[index];
      const manner = { level: plan.level, recorder, eager, feed, send };
      const player = new Player(match, this.#fixture, manner);
      this.players.add(player);
      const wanders = await this.#stay(match);
      player.rest();
      while (player.waitingSince !== undefined) await sleep(POLL_MS);
      this.players.delete(player);
      const quits = !wanders || Math.random() < QUITTERS;
      if (quits) await resign(match);
      // Who has not wandered off stays until all have resigned, and so hears the result.
      if (!wanders) return match;
      match.leave();
      this.#connections.delete(match);
      if (quits) {
        this.#tokens[index] = undefined;
        return match;
      }
      await this.#pause(Math.random() * MAX_AWAY_MS);
      try {
        match = await this.#enter(index, (link) => link.join(first.id, false));
      } catch (error) {
        this.#noteFailure(error);
        return match;
      }
    }
  }

  /** Resolves to false when there is no more to play, and to true if the player wanders off first. */
  #stay(match: LiveMatch): Promise<boolean> {
    const { plan, recorder, matchMs } = this.#hall;
    const { signal } = this.#closing;
    return new Promise((resolve) => {
      let link = "online";
      const check = (): void => {
        if (match.link !== link && match.link === "reconnecting") recorder.fail("connection lost");
        link = match.link;
        if (link === "flooding") this.#hall.rateLimited("It closed a socket for sending too fast.");
        const closed = isFinal(match.link);
        if (closed && match.phase !== "over") recorder.fail(`the server closed a socket: ${link}`);
        if (closed || signal.aborted || match.phase === "over") end(false);
      };
      const end = (wanders: boolean): void => {
        clearTimeout(timer);
        clearTimeout(limit);
        stopListening();
        signal.removeEventListener("abort", check);
        resolve(wanders);
      };
      const stayMs = -Math.log(1 - Math.random()) * 1000 * (plan.churnSeconds ?? 0);
      const wander = (): void => void (match.phase === "lobby" ? timer?.refresh() : end(true));
      const timer = plan.churnSeconds === undefined ? undefined : setTimeout(wander, stayMs);
      const limit = matchMs === undefined ? undefined : setTimeout(() => end(false), matchMs);
      const stopListening = match.onChange(check);
      signal.addEventListener("abort", check);
      check();
    });
  }

  async #enter(index: number, enter: (link: SocketLink) => Promise<void>): Promise<LiveMatch> {
    const { plan, recorder } = this.#hall;
    const join = { since: performance.now() };
    this.#joining.add(join);
    try {
      const token = (this.#tokens[index] ??= (await newGuest(plan.url)).token);
      const endpoint = new CountingEndpoint(plan.url, token, recorder);
      const match = await LiveMatch.open(
        this.#fixture.game,
        (listener) =>
          new SocketLink(endpoint, {
            ...listener,
            greeted: (greeting) => {
              this.#feeds[index] = greeting.feed;
              listener.greeted(greeting);
            },
          }),
        enter,
      );
      this.#connections.add(match);
      recorder.sample.joins++;
      recorder.sample.join.push(performance.now() - join.since);
      return match;
    } finally {
      this.#joining.delete(join);
    }
  }

  #noteFailure(error: unknown): void {
    const message = error instanceof JoinError ? error.message : causeOf(error);
    if (error instanceof JoinError && error.code === TOO_MANY_REQUESTS) {
      this.#hall.rateLimited(message);
    }
    this.#hall.recorder.fail(`join failed: ${message}`);
  }

  async #pause(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.#closing.signal }).catch(() => {});
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in `cause`. */
export function causeOf(error: unknown): string {
  const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
  return cause?.code ?? messageOf(cause ?? error);
}

/** Asks until it is done, is no longer needed, or the link has ended: the server may be in trouble. */
async function insist(
  match: LiveMatch,
  isNeeded: () => boolean,
  ask: () => Promise<string | undefined> | undefined,
): Promise<void> {
  while (!isFinal(match.link) && isNeeded() && (await ask()) !== undefined)
    await sleep(ASK_AGAIN_MS);
}

function start(host: LiveMatch): Promise<void> {
  const isNeeded = (): boolean => host.phase === "lobby";
  return insist(host, isNeeded, () => host.hosting?.start());
}

/** Leaves no match behind for the server to keep. */
function resign(match: LiveMatch): Promise<void> {
  const isNeeded = (): boolean =>
    match.phase !== "over" && match.seat !== undefined && !match.seats[match.seat].out;
  return insist(match, isNeeded, () => match.resign());
}

class CountingEndpoint extends Endpoint {
  readonly #recorder: Recorder;

  constructor(url: string, token: string, recorder: Recorder) {
    super(url, token);
    this.#recorder = recorder;
  }

  override async open(reservation: SeatReservation): Promise<Room> {
    const room = await super.open(reservation);
    countBytes(room, {
      received: (bytes) => (this.#recorder.sample.bytesIn += bytes),
      sent: (bytes) => (this.#recorder.sample.bytesOut += bytes),
    });
    return room;
  }
}
