import type { Seat, TickRules, View } from "../../rules/contract.ts";
import { clampInput, type InputShape } from "../../rules/real-time/inputs.ts";
import { smoothNumbers, type Smooth } from "../../rules/real-time/smooth.ts";
import { parseOrRefuse } from "../../rules/text/complaint.ts";
import type { InputStream, Sending } from "../view/match.ts";
import { copyOfView, drawn } from "./drawing.ts";
import { InputPacer, type Paced } from "./input-pacer.ts";
import { livePlayhead, type Playhead } from "./playhead.ts";
import { Prediction, type Predicted } from "./prediction.ts";
import { stepping } from "./stepping.ts";
import { Timeline } from "./timeline.ts";

/** One connection's inputs, and the timing of its patches. */
export interface Feed extends InputStream {
  /**
   * Sends one tick's input, and returns its serial, counted from 1; or 0 if the socket is closed.
   * `ticksBehind` is how much older than the view the picture was, and becomes part of its `lag`.
   */
  send(input: object, ticksBehind?: number): number;
  /** The server's time at the latest patch, in ticks. It need not be whole, nor start at 0. */
  readonly tick: number;
  readonly tickMs: number;
  readonly ticksPerPatch: number;
  readonly shape: InputShape;
  /** With `predict: "step"`: what `tick` is short of the match's own count, and the others' inputs. */
  readonly held: { base: number; inputs: Record<Seat, object | undefined> };
  /** The serial of the last input sent. */
  readonly sent: number;
  /** An input with its numbers as the wire would round them. */
  carried(input: object): object;
}

/** What frames follow of a live match. */
export interface Followed {
  readonly view: View | undefined;
  readonly seat: Seat | undefined;
  readonly seats: readonly { name: string; out: string }[];
  readonly canMove: boolean;
}

export type Amend = (input: object, sending: Sending<View>) => object;

/** With this much play unconfirmed, the link is dead, and the player stands until it is back. */
const MAX_UNCONFIRMED_MS = 1000;

/** The frames of a real-time match over one connection, and the inputs that they pace. No DOM. */
export class LiveFrames {
  /** Absent if they are private. */
  readonly #rules: TickRules | undefined;
  readonly #smooth: Smooth;
  readonly #match: Followed;
  readonly #feed: Feed;
  readonly #maxUnconfirmed: number;
  readonly #timeline: Timeline;
  readonly #playhead: Playhead;
  readonly #prediction: Prediction;
  /** The views that the playhead has yet to reach, and the last input that each includes. */
  #coming: { tick: number; confirmed: number }[] = [];
  #shownInput = 0;
  #latestTick = -Infinity;
  #tick = -Infinity;
  #nowMs: number;
  #pacer: InputPacer | undefined;
  #amend: Amend | undefined;

  /** The match must have started. */
  constructor(
    { rules, smooth = [] }: { rules?: TickRules; smooth?: Smooth },
    match: Followed,
    feed: Feed,
    nowMs: number,
  ) {
    this.#rules = rules;
    this.#smooth = smooth;
    this.#match = match;
    this.#feed = feed;
    this.#nowMs = nowMs;
    this.#maxUnconfirmed = Math.round(MAX_UNCONFIRMED_MS / feed.tickMs);
    this.#timeline = new Timeline(feed.tickMs, feed.ticksPerPatch);
    this.#playhead = livePlayhead(feed.tickMs, feed.ticksPerPatch);
    this.#prediction = new Prediction(
      {
        smooth,
        after: rules?.predict === "step" ? this.#stepping(rules) : this.#predicting(rules?.predict),
        movesAll: rules?.predict === "step",
        interpolated: (number) => this.#timeline.at(number, this.#tick),
      },
      match.view!,
    );
    this.hear(nowMs);
  }

  /** Call it at each patch, at once: the time of arrival steers the playhead. */
  hear(nowMs: number): void {
    const { view, canMove } = this.#match;
    const { tick, confirmed, sent } = this.#feed;
    const afresh = this.#latestTick === -Infinity || tick < this.#latestTick;
    if (afresh) this.#timeline.clear();
    if (tick !== this.#latestTick) this.#playhead.heard(tick, nowMs, afresh);
    this.#latestTick = tick;
    this.#coming = [...this.#coming.slice(-this.#maxUnconfirmed), { tick, confirmed }];
    const jumped = this.#timeline.add(smoothNumbers(view!, this.#smooth), tick);
    if (!canMove) this.#dropTick();
    // The server ignores the inputs of a seat that cannot move.
    this.#prediction.reconcile(view!, canMove ? confirmed : sent, jumped);
  }

  steer(given: object | undefined, amend?: Amend): void {
    if (!given) {
      this.#pacer = undefined;
      return this.#dropTick();
    }
    const input = this.#inRange(given);
    this.#amend = amend;
    if (this.#pacer) return this.#pacer.want(input);
    // An axis that travels as a whole number cannot be averaged.
    const { axes } = this.#feed.shape;
    const halves = this.#feed.carried(Object.fromEntries(axes.map((axis) => [axis, 0.5])));
    const fine = axes.filter((axis) => (halves as Record<string, number>)[axis] === 0.5);
    this.#pacer = new InputPacer(this.#feed.tickMs, fine, input);
  }

  /** Lets time pass, and sends the inputs that fall due. */
  advance(nowMs: number): void {
    const elapsedMs = Math.max(0, nowMs - this.#nowMs);
    this.#nowMs += elapsedMs;
    this.#tick = this.#playhead.advance(this.#nowMs, elapsedMs);
    while (this.#coming[0]?.tick <= this.#tick) this.#shownInput = this.#coming.shift()!.confirmed;
    this.#prediction.advance(elapsedMs, this.#shownInput);
    this.#pacer?.advance(elapsedMs, this.#paced);
  }

  frame(nowMs: number): View {
    this.advance(nowMs);
    const prediction = this.#prediction;
    return drawn(prediction.view, this.#smooth, this.#rules, (number) =>
      prediction.valueOf(number),
    );
  }

  readonly #paced: Paced = {
    ready: () =>
      this.#match.canMove && this.#feed.sent - this.#feed.confirmed < this.#maxUnconfirmed,
    lead: (input, share) => {
      if (this.#rules?.predict)
        this.#prediction.lead(this.#feed.sent + 1, this.#received(input), share);
    },
    send: (paced, ticksAgo) => {
      const serial = this.#feed.sent + 1;
      const ticksBehind = this.#latestTick - this.#tick + ticksAgo;
      const { view } = this.#prediction;
      const input = this.#amend?.({ ...paced }, { serial, ticksBehind, view }) ?? paced;
      const received = this.#received(input);
      this.#prediction.endLead(serial, received);
      if (this.#feed.send(input, Math.round(ticksBehind))) this.#predict(serial, received);
    },
  };

  #stepping(rules: TickRules): Predicted["after"] {
    const { held, tickMs } = this.#feed;
    return stepping(rules, () => ({
      seat: this.#match.seat!,
      seats: this.#match.seats,
      ticks: held.base + Math.round(this.#feed.tick),
      tickMs,
      held: held.inputs,
    }));
  }

  #predicting(predict: Exclude<TickRules["predict"], "step">): Predicted["after"] {
    return (from, inputs) => {
      const view = copyOfView(from);
      for (const input of inputs) predict?.call(this.#rules, view, this.#match.seat!, { ...input });
      return view;
    };
  }

  #dropTick(): void {
    this.#pacer?.restart();
    this.#prediction.endLead(this.#feed.sent + 1);
  }

  #predict(serial: number, input: object): void {
    if (!this.#rules?.predict) return;
    // The server skips an input of the wrong shape too.
    const { data } = this.#rules.input.safeParse(input);
    if (data) this.#prediction.add(serial, data);
  }

  /** With its defaults filled in and its numbers clamped. Throws if it has the wrong shape. */
  #inRange(given: object): object {
    const { shape } = this.#feed;
    const input: Record<string, unknown> = { ...shape.defaults, ...given };
    clampInput(shape, input);
    if (this.#rules) return parseOrRefuse("input", this.#rules.input, input);
    const missing = Object.keys(shape.defaults).find((name) => input[name] === undefined);
    if (missing) throw new TypeError(`The input lacks its ${missing}.`);
    return input;
  }

  /** The input as the server's rules will get it. */
  #received(input: object): object {
    const carried = this.#feed.carried(input);
    clampInput(this.#feed.shape, carried);
    return carried;
  }
}
