import { CanvasSource, Texture } from "pixi.js";
import { isSpot, PASSAGE, ROCK, ROOM, UNKNOWN } from "../rules/grid.ts";
import type { Cell, Grid } from "../rules/grid.ts";
import * as palette from "./palette.ts";
import { TILE } from "./palette.ts";

type Brush = (color: number, x: number, y: number, width: number, height: number) => void;

/** The first colour that a painter uses also fills the tile's margin. */
type Painter = (paint: Brush, variant: number) => void;

const WALL_HEIGHT = 11;
const VARIANTS = 8;
const PIXELS_PER_UNIT = 2;
/** Each tile has half a tile around it, so that its neighbours do not bleed in when it is small. */
const SLOT = 2 * TILE;

function paintWallTop(paint: Brush, variant: number, height: number): void {
  paint(palette.WALL_JOINT, 0, 0, TILE, height);
  paint(palette.WALL_TOPS[variant % palette.WALL_TOPS.length], 1, 1, TILE - 2, height - 2);
  if (variant > 4) paint(palette.WALL_JOINT, 4 * variant - 12, 2 * variant - 4, 4, 2);
}

const PAINTERS = {
  uncharted(paint) {
    paint(palette.UNCHARTED, 0, 0, TILE, TILE);
    paint(palette.UNCHARTED_DOT, TILE / 2 - 1.5, TILE / 2 - 1.5, 3, 3);
  },
  rock(paint, variant) {
    paint(palette.ROCK_FACE, 0, 0, TILE, TILE);
    paint(palette.ROCK_VEIN, 3 + 2 * variant, 4 + ((variant * 11) % 22), 9, 2);
  },
  floor(paint, variant) {
    paint(palette.MORTAR, 0, 0, TILE, TILE);
    paint(palette.FLOORS[variant % palette.FLOORS.length], 1, 1, TILE - 2, TILE - 2);
    paint(palette.FLOOR_EDGE, 1, 1, TILE - 2, 1);
    if (variant < 6) return;
    const x = 12 * variant - 64;
    paint(palette.MORTAR, x, 20, 1, 11);
    paint(palette.MORTAR, x - 4, 19, 5, 1);
    paint(palette.MORTAR, x - 4, 14, 1, 5);
  },
  passage(paint, variant) {
    paint(palette.PASSAGE_FLOOR, 0, 0, TILE, TILE);
    for (const pebble of [0, 1, 2]) {
      const [x, y] = [2 + ((variant * 7 + pebble * 13) % 22), 2 + 9 * pebble + (variant % 4)];
      paint(palette.MORTAR, x, y + 1, 7 - pebble, 4);
      paint(palette.PEBBLE, x, y, 7 - pebble, 4);
    }
  },
  wall: (paint, variant) => paintWallTop(paint, variant, TILE),
  wallWithFront(paint, variant) {
    const top = TILE - WALL_HEIGHT;
    paintWallTop(paint, variant, top);
    paint(palette.WALL_FRONT, 0, top, TILE, WALL_HEIGHT);
    paint(palette.ROCK_FACE, 0, top + 5, TILE, 0.5);
    paint(palette.ROCK_FACE, 8, top, 0.5, 5);
    paint(palette.ROCK_FACE, 24, top + 5, 0.5, 6);
  },
} satisfies Record<string, Painter>;

type Kind = keyof typeof PAINTERS;
const KINDS = Object.keys(PAINTERS) as Kind[];

/** Every tile, with a row for each kind and a column for each variant. */
export function paintTiles(): Texture {
  const resource = document.createElement("canvas");
  resource.width = VARIANTS * SLOT * PIXELS_PER_UNIT;
  resource.height = KINDS.length * SLOT * PIXELS_PER_UNIT;
  const context = resource.getContext("2d", { willReadFrequently: true })!;
  context.scale(PIXELS_PER_UNIT, PIXELS_PER_UNIT);
  for (const [row, kind] of KINDS.entries()) {
    for (let variant = 0; variant < VARIANTS; variant++) {
      const [left, top] = [variant * SLOT, row * SLOT];
      let bare = true;
      PAINTERS[kind]((color, x, y, width, height) => {
        context.fillStyle = palette.cssOf(color);
        if (bare) context.fillRect(left, top, SLOT, SLOT);
        bare = false;
        context.fillRect(left + TILE / 2 + x, top + TILE / 2 + y, width, height);
      }, variant);
    }
  }
  return new Texture({ source: new CanvasSource({ resource, autoGenerateMipmaps: true }) });
}

/** Where a cell's tile is in the texture, as shares of its width and height. */
export function tileOf(
  chart: Grid,
  cell: Cell,
): [left: number, top: number, right: number, bottom: number] {
  const row = KINDS.indexOf(kindOf(chart, cell));
  // Scattered, and the same for a cell whenever it is drawn.
  const variant = (Math.imul(cell ^ (cell >> 3) ^ 0x5bd1, 0x9e3779b1) >>> 20) % VARIANTS;
  const [across, down] = [VARIANTS, KINDS.length];
  return [
    (variant + 0.25) / across,
    (row + 0.25) / down,
    (variant + 0.75) / across,
    (row + 0.75) / down,
  ];
}

function kindOf(chart: Grid, cell: Cell): Kind {
  const code = chart.cells[cell];
  if (code === UNKNOWN) return "uncharted";
  if (code === ROCK) return "rock";
  if (code === ROOM) return "floor";
  if (code === PASSAGE) return "passage";
  const below = chart.cells[cell + chart.cols] ?? UNKNOWN;
  const open = below === UNKNOWN || below === ROCK || isSpot(chart, cell + chart.cols);
  return open ? "wallWithFront" : "wall";
}
