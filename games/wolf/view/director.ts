import type { Seat } from "roomwright";
import { clamp, lengthOf } from "../rules/geometry.ts";
import type { WolfRules } from "../rules/rules.ts";
import { flownBy, placeOf, readyAt } from "../rules/shot.ts";
import { ENEMY_SPEED } from "../rules/tuning.ts";
import type { Shared, Shot } from "../rules/world.ts";
import type { ShownMatch } from "roomwright/client";
import { cuesBetween, type Cue } from "./cues.ts";
import { Gunner, type Intent } from "./gunner.ts";
import { RADIANS_PER_STEP, swing, type DrawnEnemy, type Scene } from "./draw/scene.ts";
import { Timeline } from "./timeline.ts";

export type Followed = Pick<
  ShownMatch<WolfRules>,
  "seat" | "seats" | "view" | "canMove" | "inputs" | "frame" | "steer"
>;

/** After a frame this long the page was frozen or hidden, and what happened meanwhile is old news. */
const FROZEN_MS = 600;
const MAX_WAITING_CUES = 64;
const FLASH_MS = 160;
const GROWTH_MS = 350;
const FACING_MS = 110;

type Actor = DrawnEnemy & { generation: number };

/** The one client state behind both views: takes views and frames, and gives scenes. No DOM. */
export class Director {
  readonly #match: Followed;
  readonly #timeline = new Timeline();
  #gunner: Gunner | undefined;
  #shared: Shared | undefined;
  #cues: Cue[] = [];
  #actors: (Actor | undefined)[] = [];
  /** Enemies whose next wound has been shown already, when this page's bullet met them. */
  readonly #foreseen = new Set<number>();
  #jumped = true;
  #watched: Seat | undefined;
  #lastFrameMs: number;

  /** The match must have started. */
  constructor(match: Followed, nowMs: number) {
    this.#match = match;
    this.#lastFrameMs = nowMs;
    this.hear();
  }

  /** Whether this page steers a living player. */
  get playing(): boolean {
    return this.#gunner !== undefined;
  }

  /** Call it at each change of the match. */
  hear(): void {
    const { view, inputs, seat, canMove } = this.#match;
    const timeline = this.#timeline;
    const fresh = view !== undefined && view.shared !== this.#shared;
    if (fresh) {
      const before = timeline.add((this.#shared = view.shared));
      const { latest } = timeline;
      this.#jumped ||= !before;
      const cues = before ? cuesBetween(before, latest).filter((cue) => this.#isNews(cue)) : [];
      this.#cues = [...this.#cues, ...cues].slice(-MAX_WAITING_CUES);
    }
    if (!inputs || !canMove || seat === undefined || !timeline.latest.players[seat]?.health) {
      this.#gunner = undefined;
      this.#match.steer(undefined);
    } else if (this.#gunner?.stream !== inputs) {
      this.#gunner = new Gunner(inputs, seat, view!.fixed, timeline);
    } else if (fresh) {
      this.#gunner.rerun();
    }
  }

  /** Frames start again after a rest in which nothing changed. */
  resume(nowMs: number): void {
    this.#lastFrameMs = nowMs;
  }

  /** For the dead and for spectators. */
  watchNext(): void {
    const living = this.#living();
    this.#watched = living[(living.indexOf(this.#watched ?? -1) + 1) % living.length];
  }

  frame(nowMs: number, intent: Intent): Scene {
    const gunner = this.#gunner;
    const { latest } = this.#timeline;
    const elapsedMs = Math.max(0, nowMs - this.#lastFrameMs);
    const frozen = elapsedMs > FROZEN_MS;
    this.#lastFrameMs = nowMs;
    if (gunner) this.#match.steer(gunner.want(intent), gunner.amend);
    const { tick, players } = this.#match.frame(nowMs)!.shared;
    const cues = [...this.#cues.splice(0), ...(gunner?.takeCues() ?? [])];
    if (frozen || this.#jumped) cues.length = 0;

    const scene: Scene = {
      tick,
      eyes: undefined,
      playing: this.playing,
      readiness: 1,
      players: [],
      enemies: this.#drawEnemies(tick, elapsedMs, cues),
      bullets: [],
      cues,
      kills: latest.kills,
      enemyCount: latest.enemies.length,
    };
    this.#jumped = false;
    const watched = this.#whomToWatch();
    for (const [key, { x, y, angle, color, health, kills }] of Object.entries(players)) {
      const seat = Number(key);
      const own = seat === this.#match.seat ? gunner : undefined;
      const facing = (angle + (own?.unsentTurn ?? 0)) * RADIANS_PER_STEP;
      const name = this.#match.seats[seat]?.name ?? "";
      const player = { seat, name, x, y, heading: facing, color, health, kills };
      scene.players.push(player);
      const shot = own?.shot ?? this.#timeline.shotAt(seat, tick);
      const shotTick = own?.shotTickAt(tick) ?? tick;
      if (shot && flownBy(shot, shotTick) < shot.reach) {
        const [heading, flown] = [shot.angle * RADIANS_PER_STEP, flownBy(shot, shotTick)];
        scene.bullets.push({ ...placeOf(shot, shotTick), heading, seat, color, flown });
      }
      if (seat !== watched) continue;
      scene.eyes = player;
      scene.readiness = shot ? readinessOf(shot, shotTick) : 1;
    }
    return scene;
  }

  #isNews(cue: Cue): boolean {
    if (cue.type === "hit") return !this.#foreseen.delete(cue.enemy);
    return cue.type !== "fire" || !this.playing || cue.seat !== this.#match.seat;
  }

  #living(): Seat[] {
    const { players } = this.#timeline.latest;
    return Object.keys(players)
      .map(Number)
      .filter((seat) => players[seat].health > 0);
  }

  #whomToWatch(): Seat | undefined {
    const { players } = this.#timeline.latest;
    const living = this.#living();
    const wishes = [
      this.#match.seat,
      this.#watched,
      ...living,
      ...Object.keys(players).map(Number),
    ];
    const present = wishes.filter((seat) => seat !== undefined && seat in players);
    return (this.#watched = present.find((seat) => living.includes(seat!)) ?? present[0]);
  }

  #drawEnemies(tick: number, deltaMs: number, cues: readonly Cue[]): DrawnEnemy[] {
    const eased = 1 - Math.exp(-deltaMs / FACING_MS);
    this.#actors = this.#timeline.enemiesAt(tick).map((enemy, index) => {
      if (!enemy) return void this.#foreseen.delete(index);
      const { x, y, wounds, generation } = enemy;
      const speed = lengthOf(enemy.vx, enemy.vy);
      const course = Math.atan2(enemy.vy, enemy.vx);
      const old = this.#jumped ? undefined : this.#actors[index];
      if (old?.generation !== generation) {
        const growth = this.#jumped ? 1 : 0;
        return {
          index,
          x,
          y,
          wounds,
          generation,
          heading: course,
          flash: 0,
          growth,
          walked: index,
        };
      }
      // One that is only jostled keeps facing its way.
      if (speed > ENEMY_SPEED / 2) old.heading += swing(old.heading, course) * eased;
      old.flash = Math.max(0, old.flash - deltaMs / FLASH_MS);
      old.growth = Math.min(1, old.growth + deltaMs / GROWTH_MS);
      old.walked += lengthOf(x - old.x, y - old.y);
      return Object.assign(old, { x, y, wounds });
    });
    for (const cue of cues) {
      const actor = cue.type === "hit" && this.#actors[cue.enemy];
      if (!actor) continue;
      actor.flash = 1;
      if (cue.seat !== undefined) this.#foreseen.add(actor.index);
    }
    return this.#actors.filter((actor) => actor !== undefined);
  }
}

function readinessOf(shot: Shot, tick: number): number {
  return clamp((tick + 1 - shot.firedAt) / (readyAt(shot) - shot.firedAt - 1), 0, 1);
}
