import type { Seat } from "roomwright";
import type { Point } from "./geometry.ts";
import type { WolfMap } from "./map.ts";

export interface Input {
  forward: number;
  /** Positive is to the right, as is `turn`. */
  strafe: number;
  turn: number;
  fire: boolean;
}

export interface Pose extends Point {
  angle: number;
}

/** A player's latest bullet, from where it was fired. Its place at any tick follows from this. */
export interface Shot extends Pose {
  firedAt: number;
  /** How far it flies: to the wall, until it meets an enemy. */
  reach: number;
}

export interface ShownPlayer extends Pose {
  /** An index into `COLORS`. */
  color: number;
  health: number;
  kills: number;
  shot: Shot;
}

export interface Player extends ShownPlayer {
  /** The last tick at which the latest pull of the trigger can fire. */
  triggerUntil: number;
  triggerLag: number;
  /** How many ticks back the bullet in flight is judged. */
  shotLag: number;
}

export interface Enemy extends Point {
  vx: number;
  vy: number;
  wounds: number;
  staggeredUntil: number;
  bornAt: number;
  /** How many enemies had this place in the list before. */
  generation: number;
}

export interface World {
  map: WolfMap;
  practice: boolean;
  tick: number;
  /** Where the first players stand. */
  start: Point;
  players: Record<Seat, Player>;
  /** The kills of those who have left. */
  formerKills: Record<Seat, number>;
  /** One of a dead enemy's two successors takes its place, so nobody's index ever changes. */
  enemies: Enemy[];
  /** The enemies' packed places at each of the latest ticks, in a ring. */
  trail: number[][];
  /** The floor spots that the flow field leads to: where the living stood a moment ago. */
  goals: number[];
}

export interface Shared {
  tick: number;
  /** The team's, with those of players who have left. */
  kills: number;
  players: Record<Seat, ShownPlayer>;
  /** `readEnemies` makes sense of these two. */
  enemies: number[];
  offsets: string;
}

export function livingPlayers(world: World): Player[] {
  return Object.values(world.players).filter(({ health }) => health > 0);
}
