import type { Rules, View } from "../../rules/contract.ts";
import { smoothNumbers, type Smooth } from "../../rules/real-time/smooth.ts";
import { drawn } from "./drawing.ts";
import { replayPlayhead, type Playhead } from "./playhead.ts";
import { Timeline } from "./timeline.ts";

/** A declared `jump` is meant for patches, and a replay has none. This is their default distance. */
const PATCH_MS = 1000 / 15;

/** The frames of a replay, whose views come at any speed and in any order. */
export class ReplayFrames {
  readonly #smooth: Smooth;
  readonly #rules: Rules | undefined;
  readonly #timeline: Timeline;
  readonly #playhead: Playhead;
  #view: View | undefined;
  #nowMs = 0;

  constructor(smooth: Smooth = [], tickMs = PATCH_MS, rules?: Rules) {
    this.#smooth = smooth;
    this.#rules = rules;
    this.#timeline = new Timeline(tickMs, Math.max(1, Math.round(PATCH_MS / tickMs)));
    this.#playhead = replayPlayhead(tickMs);
  }

  /** `jumped` says that play did not lead to this view, so nothing moves on its way there. */
  hear(view: View | undefined, tick: number, jumped: boolean, nowMs: number): void {
    this.#view = view;
    if (!view) return;
    // Time in which the picture was at rest must not count towards this view.
    this.#advance(nowMs);
    if (jumped) this.#timeline.clear();
    this.#timeline.add(smoothNumbers(view, this.#smooth), tick);
    this.#playhead.heard(tick, nowMs, jumped);
  }

  frame(nowMs: number): View | undefined {
    const tick = this.#advance(nowMs);
    return (
      this.#view &&
      drawn(this.#view, this.#smooth, this.#rules, (number) => this.#timeline.at(number, tick))
    );
  }

  #advance(nowMs: number): number {
    const elapsedMs = Math.max(0, nowMs - this.#nowMs);
    this.#nowMs += elapsedMs;
    return this.#playhead.advance(this.#nowMs, elapsedMs);
  }
}
