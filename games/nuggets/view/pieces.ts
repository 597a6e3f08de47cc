import { Container, Graphics, Text } from "pixi.js";
import type { Seat } from "roomwright";
import { columnOf, NOWHERE, rowOf, type Cell, type Grid } from "../rules/grid.ts";
import { letterOf } from "../rules/world.ts";
import { seatColor } from "roomwright/client";
import type { Point } from "./camera.ts";
import { DARKNESS, GOLD, GOLD_EDGE, GOLD_SHINE, TILE } from "./palette.ts";

interface Figure {
  body: Container;
  at: Point;
  to: Point;
}

/** A little quicker than a held key repeats, so that a walk is one smooth glide. */
const STEP_MS = 80;
/** After a sprint, a figure makes up most of its way in this time. */
const CATCH_UP_MS = 90;
const BURST_MS = 550;
const RISE_MS = 1100;
/** However far the camera is, a piece is at least this many CSS pixels wide. */
const SMALLEST_PIECE = 13;
const LETTERING = { fontFamily: "system-ui, sans-serif", fontWeight: "800" } as const;

/** The gold and the players in sight. */
export class Pieces {
  readonly layer = new Container({ sortableChildren: true });
  readonly #map: Grid;
  readonly #ownSeat: Seat | undefined;
  readonly #piles = new Map<Cell, Graphics>();
  readonly #figures: Figure[] = [];
  /** Each with its age in milliseconds. */
  readonly #gains = new Map<Container, number>();

  constructor(map: Grid, ownSeat: Seat | undefined) {
    this.#map = map;
    this.#ownSeat = ownSeat;
  }

  /** Where a player is drawn, or was when last in sight. */
  pointOf(seat: Seat): Point | undefined {
    return this.#figures[seat]?.at;
  }

  show(gold: readonly Cell[], places: readonly Cell[]): void {
    for (const [cell, pile] of this.#piles) {
      if (gold.includes(cell)) continue;
      pile.destroy();
      this.#piles.delete(cell);
    }
    for (const cell of gold) {
      if (this.#piles.has(cell)) continue;
      const { x, y } = this.#centreOf(cell);
      const pile = this.layer.addChild(drawPile());
      pile.position.set(x * TILE, y * TILE);
      this.#piles.set(cell, pile);
    }
    for (let seat = 0; seat < Math.max(places.length, this.#figures.length); seat++) {
      this.#place(seat, places[seat] ?? NOWHERE);
    }
  }

  /** Floats a pickup above its finder, if they are in sight. */
  celebrate(seat: Seat, nuggets: number): void {
    const figure = this.#figures[seat];
    if (!figure?.body.visible) return;
    const stroke = { color: DARKNESS, width: 6, join: "round" } as const;
    const style = { ...LETTERING, fontSize: 26, fill: GOLD, stroke };
    const amount = new Text({ text: `+${nuggets}`, style, anchor: 0.5, resolution: 2, y: -TILE });
    const gain = new Container({ children: [drawSparks(nuggets), amount], zIndex: 3 });
    gain.position.set(figure.to.x * TILE, figure.to.y * TILE);
    this.#gains.set(this.layer.addChild(gain), 0);
  }

  /** Says whether anything is still moving. With `still`, nothing glides or rises. */
  advance(deltaMs: number, still: boolean): boolean {
    let moving = false;
    for (const figure of this.#figures) {
      if (!figure?.body.visible) continue;
      const { body, at, to } = figure;
      const distance = Math.max(Math.abs(to.x - at.x), Math.abs(to.y - at.y));
      const stride = Math.max(deltaMs / STEP_MS, (distance * deltaMs) / CATCH_UP_MS);
      const share = still || stride >= distance ? 1 : stride / distance;
      at.x += (to.x - at.x) * share;
      at.y += (to.y - at.y) * share;
      body.position.set(at.x * TILE, at.y * TILE);
      moving ||= share < 1;
    }
    for (const [gain, before] of this.#gains) {
      const age = before + deltaMs;
      this.#gains.set(gain, age);
      gain.alpha = Math.min(1, 3 * (1 - age / RISE_MS));
      const [sparks, amount] = gain.children;
      const burst = still ? 1 : Math.min(1, age / BURST_MS);
      sparks.scale = 1 - 0.7 * (1 - burst) ** 3;
      sparks.alpha = 1 - burst ** 3;
      if (!still) amount.y -= (TILE * deltaMs) / RISE_MS;
      if (age < RISE_MS) continue;
      gain.destroy({ children: true });
      this.#gains.delete(gain);
    }
    return moving || this.#gains.size > 0;
  }

  /** Keeps pieces legible where a cell is only `cellSize` pixels wide. */
  fit(cellSize: number): void {
    for (const piece of this.layer.children) piece.scale = Math.max(1, SMALLEST_PIECE / cellSize);
  }

  #place(seat: Seat, cell: Cell): void {
    let figure: Figure | undefined = this.#figures[seat];
    if (cell === NOWHERE) {
      if (figure) figure.body.visible = false;
      return;
    }
    const to = this.#centreOf(cell);
    figure ??= this.#figures[seat] = {
      body: this.layer.addChild(drawFigure(seat, seat === this.#ownSeat)),
      at: { ...to },
      to,
    };
    // Someone who comes into sight must not glide through walls from where they were last seen.
    if (!figure.body.visible) figure.at = { ...to };
    figure.body.visible = true;
    figure.to = to;
  }

  #centreOf(cell: Cell): Point {
    return { x: columnOf(this.#map, cell) + 0.5, y: rowOf(this.#map, cell) + 0.5 };
  }
}

function drawPile(): Graphics {
  const pile = new Graphics();
  for (const radius of [22, 17]) pile.circle(0, 0, radius).fill({ color: GOLD, alpha: 0.13 });
  for (const [x, y] of [
    [0, -5],
    [-6, 5],
    [7, 5],
  ]) {
    const outline = [-7, 2, -4, -5, 3, -6, 7, 0, 5, 6, -3, 6];
    pile.poly(outline.map((value, index) => value + (index % 2 === 0 ? x : y)));
    pile.fill(GOLD).stroke({ color: GOLD_EDGE, width: 1.5, join: "round" });
    pile.poly([x - 4, y, x - 2.5, y - 3.5, x + 2, y - 4]).fill(GOLD_SHINE);
  }
  return pile;
}

/** More for a richer pile. */
function drawSparks(nuggets: number): Graphics {
  const sparks = new Graphics();
  const count = Math.min(18, 5 + Math.floor(nuggets / 2));
  for (let index = 0; index < count; index++) {
    const angle = (2 * Math.PI * index) / count;
    const reach = TILE * (index % 2 === 0 ? 1.7 : 1.2);
    sparks.star(reach * Math.cos(angle), reach * Math.sin(angle), 4, 7, 2.5);
    sparks.fill(index % 3 === 0 ? GOLD_SHINE : GOLD);
  }
  return sparks;
}

function drawFigure(seat: Seat, own: boolean): Container {
  const disc = new Graphics();
  if (own) disc.circle(0, 0, 19).fill(0xffffff).stroke({ color: DARKNESS, width: 1.5 });
  disc.circle(0, 0, 14.5).fill(seatColor(seat)).stroke({ color: DARKNESS, width: 2 });
  const style = { ...LETTERING, fontSize: 19, fill: 0x000000 };
  const letter = new Text({ text: letterOf(seat), style, anchor: 0.5, resolution: 2 });
  return new Container({ children: [disc, letter], zIndex: own ? 2 : 1 });
}
