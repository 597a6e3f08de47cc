import type { ShownStep } from "../../../rules/log.ts";
import type { Emitted } from "../../../rules/referee.ts";
import type { Replay } from "../../../rules/replay/file.ts";
import type { Eyes, Outline } from "../../../rules/replay/film.ts";
import type { ShownMatch } from "../../view/match.ts";
import { ReplayFrames } from "../../frames/replay-frames.ts";
import type { BrowserGame } from "../match/browser-game.ts";
import { ReadOnlyMatch } from "./read-only-match.ts";
import type { Reel } from "./reel.ts";

/** The longest that catching up may keep the page from drawing. */
const SLICE_MS = 12;
/** A tab that was hidden goes on from where it was. */
const MAX_FRAME_MS = 250;

/** A finished match with a play head, as a game's view sees it. */
export class ShownReplay extends ReadOnlyMatch {
  readonly commitment: string;
  readonly seeded: boolean;
  readonly length: number;
  /** Undefined for a match of turns. */
  readonly tickMs: number | undefined;
  readonly played: Outline["played"];
  readonly undos: Outline["undos"];
  world: unknown;
  eyes: Eyes = "spectator";
  playing = false;
  speed = 1;
  /** Where the play head is going, while the match is worked through to there. */
  target: number | undefined;
  /** What stopped the replay, if the rules refused its journal or the server did not answer. */
  fault: unknown;

  readonly #reel: Reel;
  readonly #frames: ReplayFrames;
  #owedMs = 0;
  #frame = 0;
  #lastFrameAt: number | undefined;
  #wantedEyes: Eyes = "spectator";
  #waiting = false;

  constructor({ smooth, rules }: BrowserGame, replay: Replay, reel: Reel) {
    super(replay.id, replay.header.options as ShownMatch["options"], "This is a replay.");
    this.commitment = replay.commitment;
    this.seeded = replay.header.seed !== undefined;
    this.#frames = new ReplayFrames(smooth, reel.outline.tickMs, rules);
    this.#reel = reel;
    this.tickMs = reel.outline.tickMs;
    this.length = reel.outline.length;
    this.played = reel.outline.played;
    this.undos = reel.outline.undos;
    this.#show();
  }

  get position(): number {
    return this.#reel.position;
  }

  frame(nowMs = performance.now()): ShownMatch["view"] {
    return this.#frames.frame(nowMs) as ShownMatch["view"];
  }

  lookThrough(eyes: Eyes): void {
    this.#wantedEyes = eyes;
    this.seek(this.target ?? this.position);
  }

  setSpeed(speed: number): void {
    this.speed = speed;
    this.changes.tell();
  }

  /** From the start again, if it is at the end. */
  play(): void {
    if (this.position === this.length) this.seek(0);
    this.playing = this.length > 0;
    this.#lastFrameAt = undefined;
    this.#requestFrame();
    this.changes.tell();
  }

  pause(): void {
    this.playing = false;
    this.changes.tell();
  }

  /** A single step forward comes with its events, as in play. */
  step(by: number): void {
    this.playing = false;
    this.#guarded(() => {
      const emitted = by === 1 && this.target === undefined && this.#reel.step();
      if (emitted) this.#show(emitted, this.#reel.steps);
      else this.seek((this.target ?? this.position) + by);
    });
  }

  seek(position: number): void {
    this.target = Math.max(0, Math.min(position, this.length));
    this.#owedMs = 0;
    this.#guarded(() => this.#approach());
    if (this.target !== undefined) this.changes.tell();
  }

  close(): void {
    this.playing = false;
    this.target = undefined;
    cancelAnimationFrame(this.#frame);
  }

  #approach(): void {
    if (this.target === undefined) return;
    const later = this.#reel.seek(this.target, this.#wantedEyes);
    if (later) {
      if (!this.#waiting) void later.then(() => this.#resume());
      this.#waiting = true;
      return;
    }
    this.eyes = this.#wantedEyes;
    this.target = undefined;
    this.#show();
  }

  #resume(): void {
    this.#waiting = false;
    this.#guarded(() => this.#approach());
  }

  #requestFrame(): void {
    cancelAnimationFrame(this.#frame);
    this.#frame = requestAnimationFrame((now) => {
      if (!this.playing) return;
      const elapsed = Math.min(now - (this.#lastFrameAt ?? now), MAX_FRAME_MS);
      this.#lastFrameAt = now;
      if (this.target === undefined) this.#guarded(() => this.#advance(elapsed * this.speed));
      this.#requestFrame();
    });
  }

  #advance(ms: number): void {
    const reel = this.#reel;
    const from = reel.position;
    const until = performance.now() + SLICE_MS;
    const emitted: Emitted[] = [];
    const noted: ShownStep[] = [];
    this.#owedMs += ms;
    // At normal speed, the next move waits for the view. Faster, the view must jump to keep up.
    if (!this.caughtUp && this.speed <= 1) {
      this.#owedMs = Math.min(this.#owedMs, reel.delayMs);
      return;
    }
    while (this.#owedMs >= reel.delayMs) {
      this.#owedMs -= reel.delayMs;
      const events = reel.step();
      if (!events) {
        this.#owedMs = reel.delayMs;
        break;
      }
      emitted.push(...events);
      noted.push(...reel.steps);
      // A device that cannot keep up plays slower, and builds up no debt.
      if (performance.now() > until) this.#owedMs = 0;
    }
    if (reel.position === this.length) this.playing = false;
    if (reel.position > from || !this.playing) this.#show(emitted, noted);
  }

  /** Only play brings `emitted`. Without it, the replay has jumped. */
  #show(emitted?: Emitted[], noted: readonly ShownStep[] = []): void {
    const still = this.#reel.still();
    if (this.#reel.recovers) this.fault = undefined;
    this.world = this.eyes === "spectator" ? this.#reel.world : undefined;
    this.#frames.hear(still.view, still.turns, !emitted, performance.now());
    this.showStill(still, noted, !emitted || (this.playing && !this.caughtUp), emitted);
  }

  #guarded(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.close();
      this.fault = error;
      this.changes.tell();
    }
  }
}
