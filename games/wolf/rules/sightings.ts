// Enemies are most of what travels, so each place is split in two. An enemy's item in `enemies`
// holds its square of the map, which seldom changes; two characters of `offsets`, one byte each on
// the wire, hold its place within the square. A view needs no earlier view to be read.
import type { Point } from "./geometry.ts";
import type { Enemy, Shared } from "./world.ts";

/** An enemy as a view shows it, to the nearest unit. */
export interface Sighting extends Point {
  wounds: number;
  /** From 0 to 3. It changes when the enemy at this index is another one. */
  generation: number;
}

/** The characters from 1 to 127: some databases refuse a NUL. */
const SQUARE = 127;

export function writeEnemies(all: readonly Enemy[]): Pick<Shared, "enemies" | "offsets"> {
  const codes: number[] = [];
  const enemies = all.map((enemy) => {
    const x = Math.round(enemy.x);
    const y = Math.round(enemy.y);
    codes.push(1 + (x % SQUARE), 1 + (y % SQUARE));
    const square = (Math.floor(x / SQUARE) << 6) | Math.floor(y / SQUARE);
    return (square << 4) | (enemy.wounds << 2) | (enemy.generation & 3);
  });
  return { enemies, offsets: String.fromCharCode(...codes) };
}

export function readEnemies({ enemies, offsets }: Shared): Sighting[] {
  return enemies.map((item, index) => ({
    x: (item >> 10) * SQUARE + offsets.charCodeAt(2 * index) - 1,
    y: ((item >> 4) & 63) * SQUARE + offsets.charCodeAt(2 * index + 1) - 1,
    wounds: (item >> 2) & 3,
    generation: item & 3,
  }));
}
