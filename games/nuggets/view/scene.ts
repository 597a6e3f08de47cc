import type { Seat } from "roomwright";
import { Chart } from "../rules/chart.ts";
import { NOWHERE, type Cell } from "../rules/grid.ts";
import type { Own, Shared } from "../rules/rules.ts";
import { prefersReducedMotion, seatColor } from "roomwright/client";
import type { PixiStage } from "roomwright/pixi";
import { Camera } from "./camera.ts";
import { Fog } from "./fog.ts";
import { Overview, type Mark } from "./overview.ts";
import { cssOf, DARKNESS, GOLD, TILE } from "./palette.ts";
import { Pieces } from "./pieces.ts";
import { Terrain } from "./terrain.ts";

/** The dungeon through one seat's eyes or, without a seat, in full light. */
export class Scene {
  readonly chart: Chart;
  readonly pieces: Pieces;
  readonly overview: Overview;
  /** Whom the camera keeps in the picture. */
  followed: Seat | undefined;
  /** Whether the camera backs off to show the whole map. */
  whole = false;

  readonly #stage: PixiStage;
  readonly #terrain: Terrain;
  readonly #fog: Fog | undefined;
  readonly #camera: Camera;
  #eye: Cell | undefined;
  #firstSighting: string | undefined;

  constructor(stage: PixiStage, shared: Shared, seat: Seat | undefined) {
    this.#stage = stage;
    Object.assign(stage.renderer.background, { color: DARKNESS, alpha: 1 });
    this.followed = seat;
    const chart = (this.chart = new Chart(shared));
    this.#terrain = new Terrain(chart);
    this.#fog = seat === undefined ? undefined : new Fog(chart);
    this.pieces = new Pieces(chart, seat);
    this.overview = new Overview(chart);
    const camera = (this.#camera = new Camera(chart));
    stage.root.addChild(
      this.#terrain.layer,
      ...(this.#fog ? [this.#fog.layer] : []),
      this.pieces.layer,
    );
    stage.run({
      resize: (width, height) => Object.assign(camera, { width, height }),
      frame: (deltaMs) => this.#frame(deltaMs),
    });
  }

  learn({ seen }: Own): void {
    const touch = (cell: Cell): void => {
      this.#terrain.touch(cell);
      this.overview.touch(cell);
      this.#eye = undefined;
    };
    // A leaver's log gives way to the spectators'.
    if (seen[0] !== this.#firstSighting) this.chart.update([], touch);
    this.#firstSighting = seen[0];
    this.chart.update(seen, touch);
  }

  /** Lifts the darkness, and backs off to the whole map. */
  showAll(): void {
    if (this.#fog) this.#fog.layer.visible = false;
    this.followed = undefined;
    this.whole = true;
  }

  show(gold: readonly Cell[], places: readonly Cell[], eye: Cell = NOWHERE): void {
    this.pieces.show(gold, places);
    if (!this.whole) {
      this.overview.draw([
        ...gold.map((cell): Mark => [cell, cssOf(GOLD)]),
        ...places.map((cell, seat): Mark => [cell, seatColor(seat)]),
        [eye, "#fff"],
      ]);
    }
    if (eye !== this.#eye) this.#fog?.lookFrom((this.#eye = eye));
    this.#stage.wake();
  }

  destroy(): void {
    this.#fog?.destroy();
    this.#stage.destroy();
    this.#terrain.destroy();
  }

  #frame(deltaMs: number): boolean {
    const { chart, pieces, followed } = this;
    const camera = this.#camera;
    const still = prefersReducedMotion();
    const easeMs = still ? Infinity : deltaMs;
    const walking = pieces.advance(deltaMs, still);
    const middle = { x: chart.cols / 2, y: chart.rows / 2 };
    const focus = (followed === undefined ? undefined : pieces.pointOf(followed)) ?? middle;
    const panning = camera.advance(focus, this.whole, easeMs);
    const { window, size, centre } = camera;
    this.#stage.root.scale = size / TILE;
    this.#stage.root.position.set(
      camera.width / 2 - centre.x * size,
      camera.height / 2 - centre.y * size,
    );
    pieces.fit(size);
    this.#terrain.show(window);
    const fading = this.#fog?.advance(window, focus, easeMs) ?? false;
    return walking || panning || fading;
  }
}
