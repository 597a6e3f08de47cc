import type { Point } from "../../rules/geometry.ts";
import type { WolfMap } from "../../rules/map.ts";
import type { Scene } from "./scene.ts";
import type { Spark } from "./sparks.ts";

/** One of the two ways to draw a scene. It draws only when told to. */
export interface Painter {
  draw(scene: Scene, sparks: readonly Spark[], deltaMs: number): void;
  /** The place on the map under a pixel, in a view that is aimed by pointing. */
  placeAt?: (pixel: Point) => Point;
  destroy(): void;
}

export type MakePainter = (element: HTMLElement, map: WolfMap) => Painter | Promise<Painter>;
