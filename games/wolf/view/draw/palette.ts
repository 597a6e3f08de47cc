import { HITS_TO_KILL, PLAYER_HEALTH } from "../../rules/tuning.ts";

/** In the order of the rules' `COLORS`. */
export const PLAYER_COLORS = [0x4d86ff, 0x3ddc5a, 0x2fe3e8, 0xf04fe0];
export const ENEMY_COLOR = 0xee3030;
export const SPARK_COLOR = 0xffd98a;
const GREY = 0x85878f;

export function blend(from: number, to: number, share: number): number {
  let color = 0;
  for (const shift of [16, 8, 0]) {
    const [a, b] = [(from >> shift) & 255, (to >> shift) & 255];
    color |= Math.round(a + (b - a) * share) << shift;
  }
  return color;
}

export function playerColor({ color, health }: { color: number; health: number }): number {
  return blend(GREY, PLAYER_COLORS[color], health / PLAYER_HEALTH);
}

export function enemyColor({ wounds, flash }: { wounds: number; flash: number }): number {
  return blend(blend(ENEMY_COLOR, GREY, wounds / HITS_TO_KILL), 0xffffff, flash);
}

export function cssColor(color: number): string {
  return `#${color.toString(16).padStart(6, "0")}`;
}
