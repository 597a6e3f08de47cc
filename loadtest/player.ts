import type { LiveMatch } from "../client/net/live-match.ts";
import type { Feed } from "../client/frames/live-frames.ts";
import { think } from "../bots/bot.ts";
import type { View } from "../rules/contract.ts";
import type { Level } from "../rules/journal.ts";
import { messageOf } from "../rules/text/refusal.ts";
import type { Fixture } from "./plan.ts";
import { countError, type Sample } from "./tally.ts";

/** A real client that stalls for longer than this skips the ticks that it missed. */
const MAX_CATCH_UP_MS = 200;
/** Of the logarithm of a think time: one in twenty is over twice the mean. */
const THINK_SIGMA = 0.5;
/** So that play begins at once, even in a slow game and a run of a second or two. */
const FIRST_THINK_MS = 300;

/** Where players write what they see. The worker swaps the sample each second. */
export interface Recorder {
  sample: Sample;
  fail(cause: string): void;
}

export function newRecorder(sample: Sample): Recorder {
  return {
    sample,
    fail(cause) {
      countError(this.sample.errors, cause);
    },
  };
}

/** Makes a move, and resolves to its refusal if there is one. */
export type Send = (move: unknown) => Promise<string | undefined>;

interface Manner {
  level: Level;
  recorder: Recorder;
  /** An eager player who may move as the match starts hardly thinks about that move. */
  eager: boolean;
  /** That of the match's present socket. `steer` would predict for a picture that nobody draws. */
  feed: () => Feed | undefined;
  send?: Send;
}

/** Log-normal, as people's reaction times are. */
function thinkTime(meanMs: number): number {
  const normal =
    Math.sqrt(-2 * Math.log(1 - Math.random())) * Math.cos(2 * Math.PI * Math.random());
  return meanMs * Math.exp(THINK_SIGMA * normal - THINK_SIGMA ** 2 / 2);
}

/** Plays one seat over one connection with the game's bot, and times each move. */
export class Player {
  readonly match: LiveMatch;
  readonly #fixture: Fixture;
  readonly #level: Level;
  readonly #recorder: Recorder;
  readonly #send: Send;
  readonly #feed: Manner["feed"];
  readonly #memory = {};
  /** Moves or inputs, oldest first. */
  #unconfirmed: { number: number; dueAt: number; sentAt: number }[] = [];
  #stream: Feed | undefined;
  #timer: NodeJS.Timeout | undefined;
  #changes = 0;
  #resting = false;
  #eager: boolean;

  constructor(match: LiveMatch, fixture: Fixture, { level, recorder, eager, feed, send }: Manner) {
    this.match = match;
    this.#fixture = fixture;
    this.#level = level;
    this.#recorder = recorder;
    this.#eager = eager;
    this.#feed = feed;
    this.#send = send ?? ((move) => match.move(move));
    match.onChange(() => this.#changed());
    this.#changed();
  }

  /** When the oldest unconfirmed move was sent. A player who is behind sends moves long overdue. */
  get waitingSince(): number | undefined {
    return this.#unconfirmed[0]?.sentAt;
  }

  /** Makes no more moves. Those under way are still timed. */
  rest(): void {
    this.#resting = true;
    clearTimeout(this.#timer);
  }

  /** Gives up on the moves under way, which count with the time that they have taken so far. */
  giveUp(): void {
    const now = performance.now();
    for (const { dueAt } of this.#unconfirmed.splice(0)) {
      this.#recorder.sample.latency.push(now - dueAt);
    }
  }

  #changed(): void {
    this.#changes++;
    const { thinkMs } = this.#fixture;
    if (thinkMs === undefined) this.#confirmInputs();
    const eager = this.#eager;
    this.#eager &&= this.match.phase === "lobby";
    if (this.#timer || !this.match.canMove) return;
    const now = performance.now();
    if (thinkMs === undefined) this.#at(now + Math.random() * this.#stream!.tickMs, this.#tick);
    else if (eager) this.#at(now + Math.random() * Math.min(thinkMs, FIRST_THINK_MS), this.#move);
    else this.#think(now);
  }

  #at(dueAt: number, act: (dueAt: number) => unknown): void {
    if (this.#resting) return;
    const setAt = performance.now();
    const ringsAt = Math.max(dueAt, setAt);
    this.#timer = setTimeout(() => {
      const now = performance.now();
      this.#recorder.sample.lag.push(now - ringsAt);
      // Timers are rounded to whole milliseconds, and may ring early.
      if (this.match.canMove) act(Math.min(dueAt, now));
      else this.#timer = undefined;
    }, ringsAt - setAt);
  }

  #think(from: number): void {
    const limitMs = (this.match.msLeft() ?? Infinity) / 2;
    this.#at(from + Math.min(thinkTime(this.#fixture.thinkMs!), limitMs), this.#move);
  }

  /** Undefined if the bot has nothing to do, or throws, after which this player rests. */
  #choose(): unknown {
    const { view, seat } = this.match;
    const task = { view: view as View, seat: seat!, level: this.#level, seed: [Math.random()] };
    try {
      return think(this.#fixture.game, task, this.#memory);
    } catch (error) {
      this.#recorder.fail(`the bot threw: ${messageOf(error)}`);
      return void this.rest();
    }
  }

  readonly #move = async (plannedAt: number): Promise<void> => {
    const { match } = this;
    const began = performance.now();
    const move = this.#choose();
    // With nothing to do, it thinks again when the match changes.
    if (move === undefined) return void (this.#timer = undefined);
    // The bot's own time is part of the thinking.
    const dueAt = plannedAt + (performance.now() - began);
    const changes = this.#changes;
    this.#unconfirmed = [{ number: 0, dueAt, sentAt: performance.now() }];
    const refusal = await this.#send(move);
    const now = performance.now();
    const { sample } = this.#recorder;
    if (this.#unconfirmed.pop()) {
      sample.latency.push(now - dueAt);
      if (refusal === undefined) sample.moves++;
      else if (changes !== this.#changes && !match.stalled) sample.overtaken++;
      else if (match.phase === "over") sample.overtaken++;
      else this.#recorder.fail(`move refused: ${refusal}`);
    }
    this.#timer = undefined;
    if (!match.canMove) return;
    // Where anyone may move at any time, a slow answer does not put off the next move. Otherwise a
    // stalled server would be asked less, and its stall would count once.
    const keepsPace = match.awaited === "anyone" && this.#fixture.thinkMs! > 0;
    this.#think(keepsPace ? dueAt : now);
  };

  readonly #tick = (dueAt: number): void => {
    const input = this.#choose();
    const number = input === undefined ? undefined : this.#stream?.send(input as object);
    if (number) this.#unconfirmed.push({ number, dueAt, sentAt: performance.now() });
    this.#at(
      Math.max(dueAt + this.#stream!.tickMs, performance.now() - MAX_CATCH_UP_MS),
      this.#tick,
    );
  };

  #confirmInputs(): void {
    const { match } = this;
    const now = performance.now();
    const { sample } = this.#recorder;
    while (this.#unconfirmed.length > 0 && this.#unconfirmed[0].number <= this.#stream!.confirmed) {
      sample.latency.push(now - this.#unconfirmed.shift()!.dueAt);
      sample.moves++;
    }
    // The rest will never be confirmed: the match has ended or paused, or the socket is gone.
    const feed = match.inputs && this.#feed();
    if (!match.canMove || feed !== this.#stream) this.#unconfirmed = [];
    this.#stream = feed;
  }
}
