import type { OwnOf } from "roomwright";
import { seatName, type ShownMatch } from "roomwright/client";
import { radiusOf, sightOf, SIZE, type rules } from "./rules.ts";

const GRID = 80;
/** The picture ends a little short of the blob's sight, so that things arrive before they show. */
const MARGIN = 60;

/** Steps of the golden angle keep any twenty hues apart. */
export const colorOf = (index: number, lightness = 62) =>
  `hsl(${(160 + index * 137.5) % 360} 75% ${lightness}%)`;

/** Draws the pond around the seat's blob, or all of it for a spectator. */
export function paint(
  canvas: HTMLCanvasElement,
  { blobs, pellets, kit }: OwnOf<typeof rules>,
  { seat, seats }: Pick<ShownMatch, "seat" | "seats">,
) {
  const { width, height } = canvas;
  const pen = canvas.getContext("2d")!;
  const me = seat === undefined ? undefined : blobs[seat];
  const eye = me ?? { x: SIZE / 2, y: SIZE / 2 };
  const zoom = me
    ? Math.max(width, height) / (2 * (sightOf(me.mass, kit!.eyes) - MARGIN))
    : Math.min(width, height) / (SIZE + GRID);
  const disc = (x: number, y: number, radius: number, color: string) => {
    pen.fillStyle = color;
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    pen.fill();
  };

  pen.resetTransform();
  pen.clearRect(0, 0, width, height);
  pen.setTransform(zoom, 0, 0, zoom, width / 2 - eye.x * zoom, height / 2 - eye.y * zoom);
  pen.fillStyle = "#10202e";
  pen.fillRect(0, 0, SIZE, SIZE);
  pen.fillStyle = "#1b3144";
  const line = Math.max(1, 1 / zoom);
  for (let at = 0; at <= SIZE; at += GRID) {
    pen.fillRect(at, 0, line, SIZE);
    pen.fillRect(0, at, SIZE, line);
  }
  for (const [index, { x, y }] of Object.entries(pellets)) {
    disc(x, y, Math.max(4.5, 1.5 / zoom), colorOf(Number(index), 70));
  }

  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (const [key, blob] of Object.entries(blobs).sort(([, a], [, b]) => a.mass - b.mass)) {
    const radius = radiusOf(blob.mass);
    disc(blob.x, blob.y, radius, blob === me ? "#fff" : colorOf(Number(key), 42));
    disc(blob.x, blob.y, radius - 2.5, colorOf(Number(key)));
    const size = Math.max(10, radius / 4, 11 / zoom);
    pen.font = `600 ${size}px system-ui, sans-serif`;
    pen.fillStyle = "#e9f2f9";
    pen.fillText(seatName({ seats }, Number(key), 14), blob.x, blob.y + radius + size);
  }
}
