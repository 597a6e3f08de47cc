import type { Seat } from "roomwright";
import { FULL_TURN } from "../../rules/angles.ts";
import type { Point } from "../../rules/geometry.ts";
import type { Cue } from "../cues.ts";

/** A place, and a direction in radians that grows to the right. */
export interface Figure extends Point {
  heading: number;
}

export interface DrawnPlayer extends Figure {
  seat: Seat;
  name: string;
  color: number;
  health: number;
  kills: number;
}

export interface DrawnEnemy extends Figure {
  index: number;
  wounds: number;
  /** From 1 at a hit down to 0. */
  flash: number;
  /** From 0 when it appears up to 1. */
  growth: number;
  /** How far it has walked, for its gait. */
  walked: number;
}

export interface DrawnBullet extends Figure {
  seat: Seat;
  color: number;
  flown: number;
}

/** All that is drawn in one frame, in either view. */
export interface Scene {
  /** The moment at which everyone but a predicted player is drawn. */
  tick: number;
  /** The player through whose eyes, or over whose head, the match is seen. */
  eyes: DrawnPlayer | undefined;
  /** Whether that player takes this page's controls now. */
  playing: boolean;
  /** How far that player's next bullet has come: 1 when it is ready. */
  readiness: number;
  players: DrawnPlayer[];
  enemies: DrawnEnemy[];
  bullets: DrawnBullet[];
  cues: Cue[];
  kills: number;
  enemyCount: number;
}

export const RADIANS_PER_STEP = (2 * Math.PI) / FULL_TURN;

/** The shorter way round from one heading to another. */
export function swing(from: number, to: number): number {
  return Math.atan2(Math.sin(to - from), Math.cos(to - from));
}
