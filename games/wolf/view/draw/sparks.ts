import type { Cue } from "../cues.ts";
import { ENEMY_COLOR, SPARK_COLOR } from "./palette.ts";

export interface Spark {
  x: number;
  y: number;
  height: number;
  vx: number;
  vy: number;
  rise: number;
  size: number;
  color: number;
  /** From 1 down to 0. */
  life: number;
  seconds: number;
}

export const MAX_SPARKS = 200;
const GRAVITY = 220;
const BURSTS: Partial<Record<Cue["type"], [count: number, color: number, size: number]>> = {
  hit: [7, ENEMY_COLOR, 1.1],
  kill: [26, ENEMY_COLOR, 2.4],
  ricochet: [8, SPARK_COLOR, 0.8],
};

/** The debris of hits and kills, one frame on. */
export function advanceSparks(sparks: Spark[], cues: readonly Cue[], deltaMs: number): Spark[] {
  const seconds = deltaMs / 1000;
  for (const spark of sparks) {
    spark.life -= seconds / spark.seconds;
    spark.rise -= GRAVITY * seconds;
    spark.height = Math.max(0.5, spark.height + spark.rise * seconds);
    if (spark.height === 0.5) continue;
    spark.x += spark.vx * seconds;
    spark.y += spark.vy * seconds;
  }
  const next = sparks.filter(({ life }) => life > 0);
  for (const { type, at } of cues) {
    const [count, color, size] = BURSTS[type] ?? [0, 0, 0];
    for (let i = 0; i < count; i++) {
      const [heading, speed] = [Math.random() * 2 * Math.PI, 15 + Math.random() * 45];
      next.push({
        x: at.x,
        y: at.y,
        height: 14,
        vx: Math.cos(heading) * speed,
        vy: Math.sin(heading) * speed,
        rise: Math.random() * 70,
        size: size * (0.6 + Math.random() * 0.6),
        color,
        life: 1,
        seconds: (0.3 + Math.random() * 0.3) * size + 0.15,
      });
    }
  }
  return next.slice(-MAX_SPARKS);
}
