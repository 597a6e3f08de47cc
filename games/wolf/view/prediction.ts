import type { Seat } from "roomwright";
import { MAX_TURN, turnBetween } from "../rules/angles.ts";
import { clamp, distanceBetween, lengthOf } from "../rules/geometry.ts";
import { movePlayer } from "../rules/movement.ts";
import { fire, fliesDuring, placeOf, readyAt, strike } from "../rules/shot.ts";
import { RELOAD_TICKS, TRIGGER_GRACE_TICKS } from "../rules/tuning.ts";
import type { Walls } from "../rules/walls.ts";
import type { Input, Pose, Shot } from "../rules/world.ts";
import type { InputStream } from "roomwright/client";
import type { Cue } from "./cues.ts";
import { TICK_MS } from "./playhead.ts";
import type { Timeline } from "./timeline.ts";

/** What the player wants during one frame. `turn` is the whole frame's, and may have a fraction. */
export type Intent = Input;

interface Sent {
  number: number;
  input: Input;
  /** The tick at which the enemies were drawn. */
  seen: number;
}

/** As many as the server lets a seat bank. The rest of a longer frame is lost, not sent in a burst. */
const MAX_INPUTS_PER_FRAME = 6;
/** With this many unconfirmed, the link is dead, and the player stands until it is back. */
const MAX_UNCONFIRMED = 30;
/** A click this many ticks before the bullet is back is remembered. */
const EARLY_CLICK_TICKS = 5;
/** Movement is sent in these steps, which a float32 carries exactly. */
const GRAIN = 32;
const CORRECTION_MS = 90;
const SNAP_DISTANCE = 60;

/**
 * Turns frames into one input a tick, and runs the player's own body and bullet ahead of the server
 * with the server's functions. Each view starts them afresh, and the unconfirmed inputs run again.
 */
export class Prediction {
  readonly stream: InputStream<Input>;
  /** How far the latest view moved the predicted body. */
  correction = 0;
  /** The tick that the last input is expected to count in, and the player's shot after it. */
  tick = 0;
  shot!: Shot;

  readonly #seat: Seat;
  readonly #walls: Walls;
  readonly #timeline: Timeline;
  #pose!: Pose;
  #sent: Sent[] = [];
  #triggerUntil = 0;
  // The input in the making. Keys count for the share of the tick that they were down, so the body
  // starts and stops in the very frame of the key and is never drawn where it will not have been.
  readonly #next = { share: 0, forward: 0, strafe: 0, turn: 0 };
  #clickTicks = 0;
  #ticksSinceFire = RELOAD_TICKS;
  /** What is left to be eased out of past corrections. */
  readonly #error: Pose = { x: 0, y: 0, angle: 0 };
  #told = { hit: true, ready: true };
  #cues: Cue[] = [];

  constructor(stream: InputStream<Input>, seat: Seat, walls: Walls, timeline: Timeline) {
    this.stream = stream;
    this.#seat = seat;
    this.#walls = walls;
    this.#timeline = timeline;
    this.#rerun();
  }

  /** How far the next tick has come, from 0 to 1. */
  get share(): number {
    return this.#next.share;
  }

  /** Where to draw the player. */
  get pose(): Pose {
    const { forward, strafe, turn } = this.#next;
    const pose = { ...this.#pose };
    const whole = Math.round(turn);
    movePlayer(this.#walls, pose, { forward, strafe, turn: whole, fire: false });
    const error = this.#error;
    const angle = pose.angle + turn - whole + error.angle;
    return { x: pose.x + error.x, y: pose.y + error.y, angle };
  }

  /** Call it as soon as the timeline has a new view. */
  reconcile(): void {
    const before = this.#pose;
    this.#rerun();
    const after = this.#pose;
    this.correction = distanceBetween(before, after);
    const eased = this.correction < SNAP_DISTANCE ? 1 : 0;
    const error = this.#error;
    error.x = eased * (error.x + before.x - after.x);
    error.y = eased * (error.y + before.y - after.y);
    error.angle = eased * (error.angle + turnBetween(after.angle, before.angle));
  }

  /** Sends the inputs that fall due in a frame, which draws the enemies at `drawnTick`. */
  advance(deltaMs: number, intent: Intent, drawnTick: number): Cue[] {
    const next = this.#next;
    const kept = Math.exp(-deltaMs / CORRECTION_MS);
    for (const key of ["x", "y", "angle"] as const) this.#error[key] *= kept;
    if (intent.fire) this.#clickTicks = EARLY_CLICK_TICKS;
    const scale = 1 / Math.max(1, lengthOf(intent.forward, intent.strafe));
    const ticks = Math.min(deltaMs / TICK_MS, MAX_INPUTS_PER_FRAME);
    if (ticks <= 0) next.turn += intent.turn;
    for (let left = ticks; left > 0 && this.#sent.length < MAX_UNCONFIRMED;) {
      const share = Math.min(left, 1 - next.share);
      left -= share;
      next.share += share;
      next.forward += intent.forward * scale * share;
      next.strafe += intent.strafe * scale * share;
      next.turn = clamp(next.turn + (intent.turn * share) / ticks, -8 * MAX_TURN, 8 * MAX_TURN);
      if (next.share > 1 - 1e-9) this.#send(Math.round(drawnTick - left));
    }
    return this.#cues.splice(0);
  }

  #send(seen: number): void {
    const next = this.#next;
    const ready = ++this.#ticksSinceFire >= RELOAD_TICKS && this.tick + 1 >= readyAt(this.shot);
    const input: Input = {
      forward: Math.round(clamp(next.forward, -1, 1) * GRAIN) / GRAIN + 0,
      strafe: Math.round(clamp(next.strafe, -1, 1) * GRAIN) / GRAIN + 0,
      turn: Math.round(clamp(next.turn, -MAX_TURN, MAX_TURN)) + 0,
      // A shot waits for the end of a flick too fast for one input, so it goes where the sights are.
      fire: ready && this.#clickTicks > 0 && Math.abs(next.turn) <= MAX_TURN,
    };
    Object.assign(next, { share: 0, forward: 0, strafe: 0, turn: next.turn - input.turn });
    this.#clickTicks--;
    const number = this.stream.send(input, this.#timeline.latest.tick - seen);
    if (number === 0) return;
    if (input.fire) {
      this.#clickTicks = this.#ticksSinceFire = 0;
      this.#told = { hit: false, ready: false };
      this.#cues.push({ type: "fire", seat: this.#seat, at: this.#pose });
    } else if (ready && !this.#told.ready) {
      this.#told.ready = true;
      this.#cues.push({ type: "ready", seat: this.#seat, at: this.#pose });
    }
    this.#sent.push({ number, input, seen });
    this.#run(this.#sent.at(-1)!);
  }

  #rerun(): void {
    const { tick, players } = this.#timeline.latest;
    const { x, y, angle, shot } = players[this.#seat];
    this.tick = tick;
    this.shot = { ...shot };
    this.#pose = { x, y, angle };
    this.#triggerUntil = 0;
    this.#sent = this.#sent.filter(({ number }) => number > this.stream.confirmed);
    for (const sent of this.#sent) this.#run(sent);
  }

  #run({ input, seen, number }: Sent): void {
    const tick = ++this.tick;
    movePlayer(this.#walls, this.#pose, input);
    if (input.fire) this.#triggerUntil = tick + TRIGGER_GRACE_TICKS;
    if (tick <= this.#triggerUntil && tick >= readyAt(this.shot)) {
      this.shot = fire(this.#walls, this.#pose, tick);
      this.#triggerUntil = 0;
    }
    if (!fliesDuring(this.shot, tick)) return;
    const enemy = strike(this.shot, tick, this.#timeline.enemiesAt(seen));
    const superseded = this.#sent.some((later) => later.number > number && later.input.fire);
    if (this.#told.hit || superseded || fliesDuring(this.shot, tick + 1)) return;
    this.#told.hit = true;
    const [seat, at] = [this.#seat, placeOf(this.shot, tick)];
    this.#cues.push(enemy < 0 ? { type: "ricochet", seat, at } : { type: "hit", seat, enemy, at });
  }
}
