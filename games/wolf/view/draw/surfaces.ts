// Pictures that both views make textures of.
import { seededRandom } from "roomwright";
import { paint } from "../dom.ts";

const SIZE = 512;

export interface Masonry {
  rows: number;
  columns: number;
  hue: number;
  lightness: number;
  /** Darkens the foot, as on a wall. */
  damp: boolean;
}

export const BRICKS: Masonry = { rows: 7, columns: 4, hue: 222, lightness: 47, damp: true };
export const FLAGSTONES: Masonry = { rows: 4, columns: 4, hue: 30, lightness: 33, damp: false };
/** The map units that one picture of flagstones covers, each way. */
export const FLOOR_TILE = 80;

/** Courses of bevelled, speckled stones that tile without a seam. */
export function paintStones({ rows, columns, hue, lightness, damp }: Masonry): HTMLCanvasElement {
  const random = seededRandom("stone", rows);
  const [width, height] = [SIZE / columns, SIZE / rows];
  return paint(SIZE, SIZE, (pen) => {
    const fill = (
      style: string | CanvasGradient,
      ...box: [number, number, number, number]
    ): void => {
      pen.fillStyle = style;
      pen.fillRect(...box);
    };
    fill(`hsl(${hue} 14% ${lightness * 0.42}%)`, 0, 0, SIZE, SIZE);
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const color = `hsl(${hue + random.int(24) - 12} ${9 + random.int(9)}% ${lightness + random.int(11) - 5}%)`;
        for (const wrap of [0, -SIZE]) {
          const [x, y] = [(column + (row % 2) / 2) * width + wrap + 2, row * height + 2];
          fill(color, x, y, width - 4, height - 4);
          fill("#ffffff22", x, y, width - 4, 3);
          fill("#ffffff14", x, y, 3, height - 4);
          fill("#00000038", x, y + height - 8, width - 4, 4);
        }
      }
    }
    for (let speck = 0; speck < 5000; speck++) {
      const [x, y, size] = [random.int(SIZE), random.int(SIZE), 1 + random.int(4)];
      fill(speck % 2 ? "#00000016" : "#ffffff0d", x, y, size * 2, size);
    }
    if (!damp) return;
    const foot = pen.createLinearGradient(0, SIZE * 0.55, 0, SIZE);
    foot.addColorStop(0, "#07140f00");
    foot.addColorStop(1, "#07140fa0");
    fill(foot, 0, 0, SIZE, SIZE);
  });
}

/** A disc that fades from white to nothing, for glows and shadows. */
export function paintGlow(): HTMLCanvasElement {
  return paint(64, 64, (pen) => {
    const glow = pen.createRadialGradient(32, 32, 0, 32, 32, 32);
    glow.addColorStop(0, "#fff");
    glow.addColorStop(0.35, "#ffffff90");
    glow.addColorStop(1, "#ffffff00");
    pen.fillStyle = glow;
    pen.fillRect(0, 0, 64, 64);
  });
}
