import { CanvasSource, Texture } from "pixi.js";
import { seededRandom } from "roomwright";
import { HOLES, JUMPS } from "../rules/board.ts";
import { h } from "roomwright/client";
import { BOARD_RADIUS, EXTENT, GROOVE_RADIUS, GROOVE_WIDTH, PEG_RADIUS, spotOf } from "./layout.ts";

type Pen = CanvasRenderingContext2D;

const HOLE_RADIUS = 27;

/** Paints a square of `extent` board units, around its centre. */
function painted(extent: number, resolution: number, paint: (pen: Pen) => void): Texture {
  const pixels = Math.round(extent * resolution);
  const canvas = h("canvas", { width: pixels, height: pixels });
  const pen = canvas.getContext("2d")!;
  pen.setTransform(resolution, 0, 0, resolution, pixels / 2, pixels / 2);
  paint(pen);
  const source = new CanvasSource({ resource: canvas, resolution, autoGenerateMipmaps: true });
  return new Texture({ source });
}

function shaded(gradient: CanvasGradient, colors: string[]): CanvasGradient {
  colors.forEach((color, i) => gradient.addColorStop(i / (colors.length - 1), color));
  return gradient;
}

function glow(pen: Pen, [x, y, radius]: number[], colors: string[]): CanvasGradient {
  return shaded(pen.createRadialGradient(x, y, 0, x, y, radius), colors);
}

/** From the upper left, where the light is, to the lower right. */
function slope(pen: Pen, radius: number, colors: string[]): CanvasGradient {
  return shaded(pen.createLinearGradient(-radius / 2, -radius, radius / 2, radius), colors);
}

function disc(pen: Pen, radius: number, fill: string | CanvasGradient): void {
  pen.beginPath();
  pen.arc(0, 0, radius, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
}

function circle(pen: Pen, radius: number, width: number, stroke: string | CanvasGradient): void {
  pen.beginPath();
  pen.arc(0, 0, radius, 0, 2 * Math.PI);
  pen.lineWidth = width;
  pen.strokeStyle = stroke;
  pen.stroke();
}

function paintGrain(pen: Pen): void {
  const random = seededRandom("walnut");
  pen.save();
  pen.clip();
  for (let y = -BOARD_RADIUS - 60; y < BOARD_RADIUS + 60; y += 2 + 7 * random.float()) {
    pen.beginPath();
    for (let x = -BOARD_RADIUS; x < BOARD_RADIUS + 20; x += 20) {
      pen.lineTo(x, y + 16 * Math.sin(x / 210 + y / 170) + 5 * Math.sin(x / 67 - y / 90) + x / 14);
    }
    pen.lineWidth = 0.6 + 3.5 * random.float() ** 2;
    pen.strokeStyle = random.int(3) > 0 ? "#2a1406" : "#ffd9a0";
    pen.globalAlpha = 0.03 + 0.08 * random.float();
    pen.stroke();
  }
  pen.restore();
}

function paintGroove(pen: Pen): void {
  const [inner, outer] = [GROOVE_RADIUS - GROOVE_WIDTH / 2, GROOVE_RADIUS + GROOVE_WIDTH / 2];
  const depths = ["#1c0c0230", "#1c0c0278", "#1c0c0288", "#1c0c0278", "#1c0c0240"];
  const hollow = shaded(pen.createRadialGradient(0, 0, inner, 0, 0, outer), depths);
  circle(pen, GROOVE_RADIUS, GROOVE_WIDTH, hollow);
  circle(pen, outer, 3, slope(pen, outer, ["#140800a0", "#ffe2b860"]));
  circle(pen, inner, 3, slope(pen, inner, ["#ffe2b870", "#14080090"]));
}

function paintHoles(pen: Pen): void {
  pen.beginPath();
  for (const { from, to } of JUMPS) {
    pen.moveTo(spotOf(from).x, spotOf(from).y);
    pen.lineTo(spotOf(to).x, spotOf(to).y);
  }
  pen.lineWidth = 2.5;
  pen.strokeStyle = "#24100440";
  pen.stroke();
  for (const { x, y } of HOLES.map(spotOf)) {
    pen.save();
    pen.translate(x, y);
    disc(pen, HOLE_RADIUS, glow(pen, [7, 11, 42], ["#6a4223", "#412510", "#1a0c03"]));
    circle(pen, HOLE_RADIUS, 3, slope(pen, HOLE_RADIUS, ["#1a0c0390", "#5a371c40", "#ffe2b8a0"]));
    pen.restore();
  }
}

export function boardTexture(): Texture {
  return painted(EXTENT, 1.6, (pen) => {
    pen.save();
    Object.assign(pen, { shadowColor: "#0007", shadowBlur: 22, shadowOffsetY: 10 });
    disc(pen, BOARD_RADIUS, glow(pen, [-140, -200, 760], ["#b98350", "#9a6538", "#6d4222"]));
    pen.restore();
    paintGrain(pen);
    circle(pen, BOARD_RADIUS - 3, 6, slope(pen, BOARD_RADIUS, ["#ffe2b880", "#1a0c03a0"]));
    paintGroove(pen);
    paintHoles(pen);
  });
}

/** A glass marble. */
export function pegTexture(): Texture {
  return painted(2 * PEG_RADIUS + 4, 3, (pen) => {
    disc(pen, PEG_RADIUS, glow(pen, [-10, -13, 56], ["#8fe9dd", "#27aaa6", "#0d6470", "#052c3a"]));
    disc(pen, PEG_RADIUS - 2, glow(pen, [13, 22, 24], ["#a8ffe690", "#a8ffe600"]));
    disc(pen, PEG_RADIUS, glow(pen, [-13, -17, 13], ["#fff", "#ffffff70", "#ffffff00"]));
    circle(pen, PEG_RADIUS - 0.5, 1, "#03202a80");
  });
}

export function shadowTexture(): Texture {
  const radius = 1.3 * PEG_RADIUS;
  const fading = ["#140800b0", "#140800a0", "#14080070", "#14080000"];
  return painted(2 * radius, 1, (pen) => disc(pen, radius, glow(pen, [0, 0, radius], fading)));
}
