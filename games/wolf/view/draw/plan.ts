import type { WolfMap } from "../../rules/map.ts";
import { withEdges } from "../../rules/walls.ts";

/** Strokes a map's walls and edges with the pen's style, in map units. */
export function strokeWalls(pen: CanvasRenderingContext2D, map: WolfMap, width: number): void {
  pen.lineWidth = width;
  pen.lineCap = "round";
  pen.beginPath();
  for (const [x1, y1, x2, y2] of withEdges(map)) {
    pen.moveTo(x1, y1);
    pen.lineTo(x2, y2);
  }
  pen.stroke();
}
