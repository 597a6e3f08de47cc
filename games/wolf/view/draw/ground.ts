import { Container, Graphics, Texture, TilingSprite, type PointData } from "pixi.js";
import { seededRandom } from "roomwright";
import type { WolfMap } from "../../rules/map.ts";
import { WALL_RADIUS } from "../../rules/tuning.ts";
import { withEdges } from "../../rules/walls.ts";
import { FLAGSTONES, FLOOR_TILE, paintStones } from "./surfaces.ts";

const MOONLIGHT = 0x6876b0;
const TREE_SPACING = 42;
/** From the map's edge outwards, where the forest fades into the night. */
const TREE_COLORS = [0x14262e, 0x12212b, 0x101c27, 0x0e1722, 0x0c121d];

/** The floor and the forest around it, seen from above. */
export function groundOf(map: WolfMap): Container {
  const texture = Texture.from(
    { resource: paintStones(FLAGSTONES), autoGenerateMipmaps: true },
    true,
  );
  const { width, height } = map;
  const floor = new TilingSprite({ texture, width, height, tint: MOONLIGHT });
  floor.tileScale.set((1.5 * FLOOR_TILE) / texture.width);
  floor.once("destroyed", () => texture.destroy(true));
  return new Container({ children: [forestOf(map), floor] });
}

export function wallsOf(map: WolfMap): Graphics {
  const walls = new Graphics();
  for (const { shift, radius, ...ink } of [
    { shift: 3, radius: WALL_RADIUS + 3, color: 0x070a14, alpha: 0.4 },
    { shift: 0, radius: WALL_RADIUS + 0.8, color: 0x0b0f1a },
    { shift: 0, radius: WALL_RADIUS, color: 0xa9b6d6 },
  ]) {
    for (const [x1, y1, x2, y2] of withEdges(map)) {
      // A wall of no length is a post, which a line of no length would not draw.
      walls.moveTo(x1 - shift, y1 + shift).lineTo(x2 - shift + 0.01, y2 + shift);
    }
    walls.stroke({ ...ink, width: 2 * radius, cap: "round" });
  }
  return walls;
}

function forestOf({ width, height }: WolfMap): Graphics {
  const random = seededRandom("forest");
  const forest = new Graphics();
  for (let ring = TREE_COLORS.length - 1; ring >= 0; ring--) {
    const out = (ring + 0.9) * TREE_SPACING;
    const places: PointData[] = [];
    for (let x = -out; x < width + out; x += TREE_SPACING) {
      places.push({ x, y: -out }, { x: width - x, y: height + out });
    }
    for (let y = -out; y < height + out; y += TREE_SPACING) {
      places.push({ x: -out, y: height - y }, { x: width + out, y });
    }
    for (const { x, y } of places) {
      const [dx, dy, radius] = [random.int(21) - 10, random.int(21) - 10, 17 + random.int(11)];
      forest.star(x + dx, y + dy, 8, radius, 0.62 * radius, random.int(8) / 10);
    }
    forest.fill(TREE_COLORS[ring]);
  }
  return forest;
}
