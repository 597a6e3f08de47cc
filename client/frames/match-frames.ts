import { isRealTime, type Rules, type TickRules, type View } from "../../rules/contract.ts";
import type { Smooth } from "../../rules/real-time/smooth.ts";
import { LiveFrames, type Amend, type Feed, type Followed } from "./live-frames.ts";
import { MovePrediction } from "./move-prediction.ts";

/** If no frame is drawn for this long, a timer sends the inputs. */
const UNDRAWN_MS = 100;

/**
 * A live match's `frame` and `steer`, across its connections. It does no work until one of them is
 * called, so a program that draws nothing pays nothing.
 */
export class MatchFrames {
  readonly #match: Followed;
  readonly #edition: () => { rules?: Rules; smooth?: Smooth };
  #feed: Feed | undefined;
  #live: LiveFrames | undefined;
  #moves: MovePrediction | undefined;
  #steering: [input: object, amend?: Amend] | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;
  #drawnAtMs = -Infinity;
  #ended = false;

  /** `edition` gives as much as the client has of the game that the match is played by. */
  constructor(match: Followed, edition: () => { rules?: Rules; smooth?: Smooth }) {
    this.#match = match;
    this.#edition = edition;
  }

  /** A new connection starts afresh: its server may have another clock, and has lost the inputs. */
  connected(feed: Feed): void {
    this.#feed = feed;
    this.#live = undefined;
  }

  patched(): void {
    this.#live?.hear(performance.now());
  }

  /** No input can count any more. */
  end(): void {
    this.#ended = true;
    this.steer(undefined);
  }

  frame(nowMs: number): View | undefined {
    const { view } = this.#match;
    const rules = this.#edition().rules;
    this.#drawnAtMs = performance.now();
    if (view && this.#feed) return this.#liveFrames()!.frame(nowMs);
    if (!view || !rules?.predict || isRealTime(rules)) return view;
    this.#moves ??= new MovePrediction((copy, move) =>
      rules.predict!(copy, this.#match.seat!, move),
    );
    return this.#moves.frame(view);
  }

  /** A move is on its way. Returns the function to call once it has its answer. */
  moving(move: unknown): (refused: boolean) => void {
    const { view, canMove } = this.#match;
    const rules = this.#edition().rules;
    const parsed =
      this.#moves && canMove && rules && !isRealTime(rules) && rules.move.safeParse(move);
    const settle = parsed && parsed.success ? this.#moves!.add(parsed.data, view!) : undefined;
    return (refused) => settle?.(this.#match.view!, refused);
  }

  steer(input: object | undefined, amend?: Amend): void {
    if (!input || this.#ended) {
      clearInterval(this.#timer);
      this.#timer = this.#steering = undefined;
      return this.#live?.steer(undefined);
    }
    if (!this.#feed) throw new TypeError("This game takes moves, not inputs: use move().");
    this.#liveFrames()?.steer(input, amend);
    this.#steering = [{ ...input }, amend];
    this.#timer ??= setInterval(() => {
      const now = performance.now();
      if (now - this.#drawnAtMs < UNDRAWN_MS || globalThis.document?.hidden) return;
      this.#liveFrames()?.advance(now);
    }, this.#feed.tickMs);
  }

  #liveFrames(): LiveFrames | undefined {
    const { rules, smooth } = this.#edition() as { rules?: TickRules; smooth?: Smooth };
    if (this.#live || !this.#match.view) return this.#live;
    this.#live = new LiveFrames({ rules, smooth }, this.#match, this.#feed!, performance.now());
    if (this.#steering) this.#live.steer(...this.#steering);
    return this.#live;
  }
}
