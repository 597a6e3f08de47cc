import { arenaOf, playableMap } from "../rules/arena.ts";
import { SPOT_SPACING } from "../rules/floor.ts";
import { SHIPPED_MAPS } from "../rules/maps.ts";
import type { Options } from "../rules/options.ts";
import { paint, part } from "./dom.ts";
import { strokeWalls } from "./draw/plan.ts";

const PIXELS = 720;
const MARGIN = 6;

/** Draws the chosen map, with the floor that will be played on lit. Returns its warnings. */
export function preview(
  element: HTMLElement,
  { map: name = "", mapText }: Partial<Options>,
): string[] {
  element.replaceChildren();
  const text = mapText?.trim() ? mapText : Object.hasOwn(SHIPPED_MAPS, name) && SHIPPED_MAPS[name];
  if (!text) return [];
  const map = playableMap(text);
  const { floor } = arenaOf(map);
  const scale = PIXELS / Math.max(map.width, map.height);
  const [width, height] = [map.width, map.height].map((side) => side * scale + 2 * MARGIN);
  const canvas = paint(width, height, (pen) => {
    pen.setTransform(scale, 0, 0, scale, MARGIN, MARGIN);
    pen.fillStyle = "#2b3656";
    for (const spot of floor.main) {
      const { x, y } = floor.pointOf(spot);
      pen.fillRect(
        x - SPOT_SPACING * 0.75,
        y - SPOT_SPACING * 0.75,
        1.5 * SPOT_SPACING,
        1.5 * SPOT_SPACING,
      );
    }
    pen.strokeStyle = "#c6d1ee";
    strokeWalls(pen, map, Math.max(4, 2 / scale));
  });
  const summary = `${map.width} by ${map.height} units, ${map.walls.length} ${map.walls.length === 1 ? "wall" : "walls"}`;
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", "A plan of the map");
  const figure = part(element, "figure", "preview");
  figure.append(canvas);
  part(figure, "figcaption", "caption", summary);
  return map.warnings;
}
