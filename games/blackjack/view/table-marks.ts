import { Container, Graphics, Text } from "pixi.js";
import { pageFont } from "./card-face.ts";
import type { Box } from "./layout.ts";
import { chipColor, chipsText, type Label, type Tone } from "./moment.ts";

export const CREAM = "#fdfbf5";
export const GOLD = "#f2c94c";
export const INK = "#10221b";

const CHIP_RADIUS = 38;
const CHIP_NOTCHES = 8;

const TONES: Record<Tone, { fill: string; ink: string }> = {
  plain: { fill: "#07231a", ink: CREAM },
  turn: { fill: GOLD, ink: INK },
  win: { fill: "#7ee2a8", ink: INK },
  lose: { fill: "#a3222f", ink: CREAM },
  push: { fill: "#d5dbe3", ink: INK },
};

interface Lettering {
  x: number;
  y: number;
  size: number;
  color: string;
  /** Longer text shrinks to fit. */
  maxWidth: number;
  alpha?: number;
}

/** Everything on the table but its cards. It is drawn anew at each change, from pooled texts. */
interface Marks {
  root: Container;
  shapes: Graphics;
  /** Wipes the marks. `resolution` is how many device pixels a unit covers. */
  begin(resolution: number): void;
  /** Returns the width that the text took. */
  write(key: string, text: string, lettering: Lettering): number;
  badge(key: string, label: Label, box: Box): void;
  /** A casino chip with an amount on it. */
  chip(key: string, amount: number, x: number, y: number): void;
  /** Frees the texts that were not written again. */
  end(): void;
}

export function createMarks(): Marks {
  const root = new Container();
  const shapes = root.addChild(new Graphics());
  const texts = new Map<string, Text>();
  let resolution = 1;

  function write(key: string, text: string, lettering: Lettering): number {
    const { x, y, size, color, maxWidth, alpha = 1 } = lettering;
    let made = texts.get(key);
    if (!made) {
      made = new Text({ anchor: 0.5, style: { fontFamily: pageFont(), fontWeight: "700" } });
      texts.set(key, root.addChild(made));
    }
    Object.assign(made, { text, x, y, alpha, visible: true });
    Object.assign(made.style, { fontSize: size, fill: color });
    if (made.resolution !== resolution) made.resolution = resolution;
    made.scale.set(1);
    made.scale.set(Math.min(1, maxWidth / Math.max(1, made.width)));
    return made.width;
  }

  return {
    root,
    shapes,
    write,
    begin(given) {
      resolution = given;
      shapes.clear();
      for (const text of texts.values()) text.visible = false;
    },
    badge(key, { text, tone }, { x, y, width, height }) {
      if (text === "") return;
      const { fill, ink } = TONES[tone];
      const padding = 0.6 * height;
      const lettering = { x, y, size: 0.72 * height, color: ink, maxWidth: width - padding };
      const taken = Math.max(height, write(key, text, lettering) + padding);
      shapes.roundRect(x - taken / 2, y - height / 2, taken, height, height / 2).fill(fill);
    },
    chip(key, amount, x, y) {
      const radius = CHIP_RADIUS;
      shapes.circle(x, y + 5, radius).fill({ color: "#000", alpha: 0.35 });
      shapes.circle(x, y, radius).fill(chipColor(amount));
      for (let notch = 0; notch < CHIP_NOTCHES; notch++) {
        const [from, to] = [notch, notch + 0.4].map((part) => (2 * Math.PI * part) / CHIP_NOTCHES);
        const ring = radius - 4;
        shapes.moveTo(x + ring * Math.cos(from), y + ring * Math.sin(from));
        shapes.arc(x, y, ring, from, to).stroke({ width: 8, color: CREAM });
      }
      write(key, chipsText(amount), { x, y, size: 30, color: "#fff", maxWidth: 1.4 * radius });
    },
    end() {
      for (const [key, text] of texts) {
        if (text.visible) continue;
        text.destroy();
        texts.delete(key);
      }
    },
  };
}
