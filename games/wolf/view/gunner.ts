import type { Seat } from "roomwright";
import type { InputStream, Sending, ShownView } from "roomwright/client";
import { MAX_TURN } from "../rules/angles.ts";
import { clamp, lengthOf } from "../rules/geometry.ts";
import type { WolfMap } from "../rules/map.ts";
import { movePlayer } from "../rules/movement.ts";
import type { WolfRules } from "../rules/rules.ts";
import { fire, fliesDuring, placeOf, readyAt, strike } from "../rules/shot.ts";
import { RELOAD_TICKS, TRIGGER_GRACE_TICKS } from "../rules/tuning.ts";
import { wallsOf, type Walls } from "../rules/walls.ts";
import type { Input, Pose, Shot } from "../rules/world.ts";
import type { Cue } from "./cues.ts";
import type { Timeline } from "./timeline.ts";

/** What the player wants during one frame. `turn` is the whole frame's, and may have a fraction. */
export type Intent = Input;

interface Sent {
  serial: number;
  fire: boolean;
  /** Where this input leaves the player. */
  pose: Pose;
  /** The tick at which the enemies were drawn. */
  seen: number;
}

/** A click this many ticks before the bullet is back is remembered. */
const EARLY_CLICK_TICKS = 5;
/** Movement is sent in these steps, which keep the journal short. */
const GRAIN = 32;

/**
 * The player's aim, trigger and bullet. The bullet flies ahead of the server, against the enemies
 * as they were drawn: each view starts it afresh, and the unconfirmed inputs run again.
 */
export class Gunner {
  readonly stream: InputStream;
  shot!: Shot;
  /** How far the player has turned since the last input. */
  unsentTurn = 0;

  readonly #seat: Seat;
  readonly #walls: Walls;
  readonly #timeline: Timeline;
  /** The tick that the last input is expected to count in, and the one that was drawn as it left. */
  #tick = 0;
  #drawnTick = Infinity;
  #sent: Sent[] = [];
  #triggerUntil = 0;
  #clickTicks = 0;
  #ticksSinceFire = RELOAD_TICKS;
  #told = { hit: true, ready: true };
  #cues: Cue[] = [];

  constructor(stream: InputStream, seat: Seat, map: WolfMap, timeline: Timeline) {
    this.stream = stream;
    this.#seat = seat;
    this.#walls = wallsOf(map);
    this.#timeline = timeline;
    this.rerun();
  }

  /** Keeps a frame's turn and click for `amend`, and returns the rest. */
  want({ forward, strafe, turn, fire }: Intent): Partial<Input> {
    if (fire) this.#clickTicks = EARLY_CLICK_TICKS;
    this.unsentTurn = clamp(this.unsentTurn + turn, -8 * MAX_TURN, 8 * MAX_TURN);
    const scale = 1 / Math.max(1, lengthOf(forward, strafe));
    return { forward: forward * scale, strafe: strafe * scale };
  }

  readonly amend = (paced: Input, sending: Sending<ShownView<WolfRules>>): Input => {
    const seat = this.#seat;
    const ready = ++this.#ticksSinceFire >= RELOAD_TICKS && this.#tick + 1 >= readyAt(this.shot);
    const input: Input = {
      forward: Math.round(paced.forward * GRAIN) / GRAIN,
      strafe: Math.round(paced.strafe * GRAIN) / GRAIN,
      turn: Math.round(clamp(this.unsentTurn, -MAX_TURN, MAX_TURN)),
      // A shot waits for the end of a flick too fast for one input, so it goes where the sights are.
      fire: ready && this.#clickTicks > 0 && Math.abs(this.unsentTurn) <= MAX_TURN,
    };
    this.unsentTurn -= input.turn;
    this.#clickTicks--;
    const pose = { ...sending.view.shared.players[seat] };
    movePlayer(this.#walls, pose, input);
    if (input.fire) {
      this.#clickTicks = this.#ticksSinceFire = 0;
      this.#told = { hit: false, ready: false };
      this.#cues.push({ type: "fire", seat, at: pose });
    } else if (ready && !this.#told.ready) {
      this.#told.ready = true;
      this.#cues.push({ type: "ready", seat, at: pose });
    }
    const { tick } = this.#timeline.latest;
    const seen = tick - Math.round(sending.ticksBehind);
    this.#drawnTick = tick - sending.ticksBehind;
    this.#sent.push({ serial: sending.serial, fire: input.fire, pose, seen });
    this.#run(this.#sent.at(-1)!);
    return input;
  };

  /** The moment at which to draw the bullet, in a frame that draws the enemies at `drawnTick`. */
  shotTickAt(drawnTick: number): number {
    return this.#tick - 1 + clamp(drawnTick - this.#drawnTick, 0, 1);
  }

  takeCues(): Cue[] {
    return this.#cues.splice(0);
  }

  /** Call it as soon as the timeline has a new view. */
  rerun(): void {
    const { tick, players } = this.#timeline.latest;
    this.#tick = tick;
    this.shot = { ...players[this.#seat].shot };
    this.#triggerUntil = 0;
    this.#sent = this.#sent.filter(({ serial }) => serial > this.stream.confirmed);
    for (const sent of this.#sent) this.#run(sent);
  }

  #run(sent: Sent): void {
    const tick = ++this.#tick;
    if (sent.fire) this.#triggerUntil = tick + TRIGGER_GRACE_TICKS;
    if (tick <= this.#triggerUntil && tick >= readyAt(this.shot)) {
      this.shot = fire(this.#walls, sent.pose, tick);
      this.#triggerUntil = 0;
    }
    if (!fliesDuring(this.shot, tick)) return;
    const enemy = strike(this.shot, tick, this.#timeline.enemiesAt(sent.seen));
    const superseded = this.#sent.some((later) => later.serial > sent.serial && later.fire);
    if (this.#told.hit || superseded || fliesDuring(this.shot, tick + 1)) return;
    this.#told.hit = true;
    const [seat, at] = [this.#seat, placeOf(this.shot, tick)];
    this.#cues.push(enemy < 0 ? { type: "ricochet", seat, at } : { type: "hit", seat, enemy, at });
  }
}
