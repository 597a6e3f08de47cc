import { PASSAGE, ROCK, ROOM } from "../../rules/nuggets/grid.ts";
import { readMap, type NuggetsMap } from "../../rules/nuggets/map.ts";
import { DRAWN_MAPS } from "../../rules/nuggets/maps.ts";
import { GENERATED, type Options } from "../../rules/nuggets/rules.ts";
import { element } from "./element.ts";
import { DARKNESS, FLOORS, PASSAGE_FLOOR, WALL_TOP } from "./palette.ts";

const COLORS: Record<number, number | undefined> = {
  [ROCK]: DARKNESS,
  [ROOM]: FLOORS[0],
  [PASSAGE]: PASSAGE_FLOOR,
};
/** Browsers limit a canvas's sides, and a map may be one very long line. */
const MAX_SIDE = 4096;

/** Shows the chosen map with its warnings, or throws what is wrong with it. */
export function preview(parent: HTMLElement, { map = GENERATED, mapText }: Partial<Options>): void {
  const text = mapText ?? (Object.hasOwn(DRAWN_MAPS, map) ? DRAWN_MAPS[map] : undefined);
  if (text === undefined) {
    const remark =
      map === GENERATED ? "A new map, which nobody has seen." : "One of this server's own maps.";
    return parent.replaceChildren(element("p", "nuggets-caption", remark));
  }
  const read = readMap(text);
  const players = read.seats === 1 ? "1 player" : `up to ${read.seats} players`;
  const remarks = [`${read.rows} rows, ${read.cols} columns, ${players}.`, ...read.warnings];
  parent.replaceChildren(
    pictureOf(read),
    ...remarks.map((remark) => element("p", "nuggets-caption", remark)),
  );
}

function pictureOf({ rows, cols, cells }: NuggetsMap): HTMLCanvasElement {
  const canvas = element("canvas", "nuggets-preview");
  const [width, height] = [Math.min(cols, MAX_SIDE), Math.min(rows, MAX_SIDE)];
  Object.assign(canvas, { width, height, role: "img", ariaLabel: "The map" });
  const image = new ImageData(width, height);
  const pixels = new DataView(image.data.buffer);
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const color = COLORS[cells[row * cols + column]] ?? WALL_TOP;
      pixels.setUint32(4 * (row * width + column), (color << 8) | 0xff);
    }
  }
  canvas.getContext("2d")!.putImageData(image, 0, 0);
  return canvas;
}
