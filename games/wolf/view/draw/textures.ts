import { CanvasTexture, RepeatWrapping, SRGBColorSpace, type Texture } from "three";
import { seededRandom } from "roomwright";
import type { WolfMap } from "../../rules/map.ts";
import { pageFont, paint } from "../dom.ts";
import { strokeWalls } from "./plan.ts";
import { paintGlow, paintStones, type Masonry } from "./surfaces.ts";

function textureOf(canvas: HTMLCanvasElement): Texture {
  return Object.assign(new CanvasTexture(canvas), { colorSpace: SRGBColorSpace });
}

export function stoneTexture(masonry: Masonry): Texture {
  const repeating = { wrapS: RepeatWrapping, wrapT: RepeatWrapping, anisotropy: 4 };
  return Object.assign(textureOf(paintStones(masonry)), repeating);
}

/** The whole floor's shade, which is darker along the foot of each wall. */
export function shadeTexture(map: WolfMap): Texture {
  const scale = Math.min(1, 1024 / Math.max(map.width, map.height));
  const canvas = paint(Math.ceil(map.width * scale), Math.ceil(map.height * scale), (pen) => {
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    pen.scale(scale, scale);
    pen.strokeStyle = "#0000001f";
    for (let width = 44; width > 4; width -= 5) strokeWalls(pen, map, width);
  });
  return Object.assign(new CanvasTexture(canvas), { channel: 1 });
}

export function glowTexture(): Texture {
  return textureOf(paintGlow());
}

/** The night from the horizon up, to wrap around the viewer. The moon gives a sense of direction. */
export function skyTexture(horizon: string, zenith: string): Texture {
  const random = seededRandom("sky");
  const [width, height] = [4096, 768];
  const canvas = paint(width, height, (pen) => {
    const night = pen.createLinearGradient(0, 0, 0, height);
    night.addColorStop(0, zenith);
    night.addColorStop(0.6, "#111a35");
    night.addColorStop(0.85, "#2b3560");
    night.addColorStop(1, horizon);
    pen.fillStyle = night;
    pen.fillRect(0, 0, width, height);
    for (let star = 0; star < 900; star++) {
      pen.fillStyle = `rgb(220 230 255 / ${15 + random.int(70)}%)`;
      pen.fillRect(random.int(width), random.int(height * 0.75), 1.5, 1.5);
    }
    const [x, y] = [width * 0.15, height * 0.62];
    const moon = pen.createRadialGradient(x, y, 0, x, y, 170);
    moon.addColorStop(0.17, "#fff6dc");
    moon.addColorStop(0.185, "#b9c6ff55");
    moon.addColorStop(1, "#b9c6ff00");
    pen.fillStyle = moon;
    pen.fillRect(x - 170, y - 170, 340, 340);
    pen.fillStyle = horizon;
    for (let tree = 0; tree < width - 40; tree += 8 + random.int(14)) {
      const tall = 85 + random.int(50) + 25 * Math.sin((tree / width) * 10 * Math.PI);
      pen.fill(new Path2D(`M${tree - 12} ${height}l32 ${-tall}l32 ${tall}z`));
    }
  });
  return textureOf(canvas);
}

/** A name, 8 wide to 1 high. */
export function nameTexture(name: string): Texture {
  const canvas = paint(512, 64, (pen) => {
    Object.assign(pen, { font: `600 42px ${pageFont()}`, textAlign: "center" });
    Object.assign(pen, {
      lineWidth: 8,
      lineJoin: "round",
      strokeStyle: "#000b",
      fillStyle: "#fff",
    });
    pen.strokeText(name, 256, 46, 500);
    pen.fillText(name, 256, 46, 500);
  });
  return textureOf(canvas);
}
