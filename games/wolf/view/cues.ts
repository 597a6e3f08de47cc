import type { Seat } from "roomwright";
import type { Point } from "../rules/geometry.ts";
import type { Moment } from "./timeline.ts";

/** Something that has just happened, for sounds and effects. */
export type Cue =
  | { type: "fire" | "hurt" | "down" | "ready"; seat: Seat; at: Point }
  | { type: "hit"; seat?: Seat; enemy: number; at: Point }
  | { type: "kill" | "ricochet"; seat?: Seat; at: Point };

/** What changed between two views. Working it out from them serves replays too, and costs no bytes. */
export function cuesBetween(before: Moment, after: Moment): Cue[] {
  const cues: Cue[] = [];
  let killer: Seat | undefined;
  for (const [key, at] of Object.entries(after.players)) {
    const seat = Number(key);
    const was = before.players[seat];
    if (!was) continue;
    if (at.shot.firedAt > was.shot.firedAt) cues.push({ type: "fire", seat, at });
    if (at.health < was.health) cues.push({ type: at.health > 0 ? "hurt" : "down", seat, at });
    if (at.kills > was.kills) killer = seat;
  }
  before.enemies.forEach((at, enemy) => {
    const now = after.enemies[enemy];
    if (now?.generation !== at.generation) cues.push({ type: "kill", seat: killer, at });
    else if (now.wounds > at.wounds) cues.push({ type: "hit", enemy, at });
  });
  return cues;
}
