import { clamp, lengthOf, rayToCircle, snap, type Point, type Ray } from "./geometry.ts";
import type { Wall, WolfMap } from "./map.ts";
import { WALL_RADIUS } from "./tuning.ts";

/** A wall as a ray with an end. */
interface Segment extends Ray {
  length: number;
}

const CELL = 32;
/** A cell lists every wall within this distance of it, which bounds what one look-up may ask. */
const REACH = 20;
const HALF_DIAGONAL = CELL * 0.7072;
const PUSH_PASSES = 4;
/** An overlap this small is left alone: snapping a position makes one. */
const SLACK = 0.03;
const NONE: readonly Segment[] = [];

/** A map's walls and its four edges, in a grid, so that a body or a ray meets only those nearby. */
export class Walls {
  readonly width: number;
  readonly height: number;
  readonly #columns: number;
  readonly #rows: number;
  readonly #cells: (Segment[] | undefined)[];

  constructor(map: WolfMap) {
    this.width = map.width;
    this.height = map.height;
    this.#columns = Math.floor(map.width / CELL) + 1;
    this.#rows = Math.floor(map.height / CELL) + 1;
    this.#cells = Array<undefined>(this.#columns * this.#rows).fill(undefined);
    for (const wall of withEdges(map)) this.#add(wall);
  }

  /** The distance to the nearest wall's middle line, or 20 if that is less. */
  clearance(x: number, y: number): number {
    let least = REACH * REACH;
    for (const wall of this.#near(x, y)) least = Math.min(least, squaredDistanceTo(wall, x, y));
    return Math.sqrt(least);
  }

  /** The middle of the cell that lists the most walls, and how many. */
  mostCrowded(): Point & { count: number } {
    const counts = this.#cells.map((walls) => walls?.length ?? 0);
    const count = counts.reduce((most, each) => Math.max(most, each));
    const cell = counts.indexOf(count);
    const [column, row] = [cell % this.#columns, Math.floor(cell / this.#columns)];
    return { x: (column + 0.5) * CELL, y: (row + 0.5) * CELL, count };
  }

  /** Moves a body out of the walls that it overlaps, and says whether it came free. */
  pushOut(body: Point, radius: number): boolean {
    const walls = this.#near(body.x, body.y);
    for (let pass = 0; pass <= PUSH_PASSES; pass++) {
      let free = true;
      for (const wall of walls) {
        const along = alongOf(wall, body.x, body.y);
        const awayX = body.x - wall.x - along * wall.dx;
        const awayY = body.y - wall.y - along * wall.dy;
        const distance = lengthOf(awayX, awayY);
        if (distance >= radius - SLACK) continue;
        if (distance === 0 || pass === PUSH_PASSES) return false;
        body.x += (awayX * (radius - distance)) / distance;
        body.y += (awayY * (radius - distance)) / distance;
        free = false;
      }
      if (free) break;
    }
    return true;
  }

  /**
   * Moves a body by a step shorter than its radius, sliding along walls. It begins and ends clear
   * of them and goes no farther than the step, so it cannot have crossed one.
   */
  slide(body: Point, dx: number, dy: number, radius: number): void {
    const to = { x: body.x + dx, y: body.y + dy };
    if (!this.pushOut(to, radius)) return;
    if (lengthOf(to.x - body.x, to.y - body.y) > lengthOf(dx, dy) + 2 * SLACK) return;
    body.x = snap(to.x);
    body.y = snap(to.y);
  }

  /** How far a ray from open floor goes before it meets a wall's face, up to `limit`. */
  cast(ray: Ray, limit = this.width + this.height): number {
    let nearest = limit;
    let last = NONE;
    // Whatever the ray meets within half a stride of a stop is listed in that stop's cell.
    const stride = 2 * (REACH - WALL_RADIUS);
    for (let gone = 0; gone - stride / 2 < nearest; gone += stride) {
      const walls = this.#near(ray.x + ray.dx * gone, ray.y + ray.dy * gone);
      if (walls === last) continue;
      for (const wall of walls) nearest = Math.min(nearest, rayToWall(ray, wall));
      last = walls;
    }
    return nearest;
  }

  sees(from: Point, to: Point): boolean {
    const { x, y } = from;
    const distance = lengthOf(to.x - x, to.y - y);
    if (distance === 0) return true;
    const ray = { x, y, dx: (to.x - x) / distance, dy: (to.y - y) / distance };
    return this.cast(ray, distance) >= distance;
  }

  /** Whether a body can go straight between two places that it fits in, up to 30 units apart. */
  admits(from: Point, to: Point, radius: number): boolean {
    const x = (from.x + to.x) / 2;
    const y = (from.y + to.y) / 2;
    // A wall that is farther than this from the middle of the path cannot be in the way.
    const reach = lengthOf(to.x - x, to.y - y) + radius + SLACK;
    let path: Segment | undefined;
    for (const wall of this.#near(x, y)) {
      if (squaredDistanceTo(wall, x, y) > reach * reach) continue;
      path ??= segmentOf(from.x, from.y, to.x, to.y);
      const endX = wall.x + wall.dx * wall.length;
      const endY = wall.y + wall.dy * wall.length;
      const grazed = Math.min(distanceTo(path, wall.x, wall.y), distanceTo(path, endX, endY));
      if (grazed < radius || rayToWall(path, wall) <= path.length) return false;
    }
    return true;
  }

  #near(x: number, y: number): readonly Segment[] {
    const column = clamp(Math.floor(x / CELL), 0, this.#columns - 1);
    const row = clamp(Math.floor(y / CELL), 0, this.#rows - 1);
    return this.#cells[row * this.#columns + column] ?? NONE;
  }

  #add(wall: Wall): void {
    const segment = segmentOf(...wall);
    const [x1, y1, x2, y2] = wall;
    const margin = REACH + HALF_DIAGONAL;
    for (let row = 0; row < this.#rows; row++) {
      const y = (row + 0.5) * CELL;
      if (y < Math.min(y1, y2) - margin || y > Math.max(y1, y2) + margin) continue;
      // Only the stretch of the wall that is level with this row can be near its cells.
      const a = x1 + (y1 === y2 ? 0 : clamp((y - margin - y1) / (y2 - y1), 0, 1)) * (x2 - x1);
      const b = x1 + (y1 === y2 ? 1 : clamp((y + margin - y1) / (y2 - y1), 0, 1)) * (x2 - x1);
      const first = Math.max(0, Math.floor((Math.min(a, b) - margin) / CELL));
      const last = Math.min(this.#columns - 1, Math.floor((Math.max(a, b) + margin) / CELL));
      for (let column = first; column <= last; column++) {
        if (distanceTo(segment, (column + 0.5) * CELL, y) > margin) continue;
        (this.#cells[row * this.#columns + column] ??= []).push(segment);
      }
    }
  }
}

const built = new WeakMap<WolfMap, Walls>();

export function wallsOf(map: WolfMap): Walls {
  if (!built.has(map)) built.set(map, new Walls(map));
  return built.get(map)!;
}

export function withEdges({ width, height, walls }: WolfMap): Wall[] {
  return [
    ...walls,
    [0, 0, width, 0],
    [width, 0, width, height],
    [width, height, 0, height],
    [0, height, 0, 0],
  ];
}

function segmentOf(x: number, y: number, endX: number, endY: number): Segment {
  const length = lengthOf(endX - x, endY - y);
  if (length === 0) return { x, y, dx: 1, dy: 0, length };
  return { x, y, dx: (endX - x) / length, dy: (endY - y) / length, length };
}

function alongOf(wall: Segment, x: number, y: number): number {
  return clamp((x - wall.x) * wall.dx + (y - wall.y) * wall.dy, 0, wall.length);
}

function squaredDistanceTo(wall: Segment, x: number, y: number): number {
  const along = alongOf(wall, x, y);
  const awayX = x - wall.x - along * wall.dx;
  const awayY = y - wall.y - along * wall.dy;
  return awayX * awayX + awayY * awayY;
}

function distanceTo(wall: Segment, x: number, y: number): number {
  return Math.sqrt(squaredDistanceTo(wall, x, y));
}

/** A wall is thick and has round ends, so no ray slips through a corner or along a wall's line. */
function rayToWall(ray: Ray, wall: Segment): number {
  const side = (ray.x - wall.x) * wall.dy - (ray.y - wall.y) * wall.dx;
  const closing = (ray.dy * wall.dx - ray.dx * wall.dy) * Math.sign(side);
  const gap = Math.abs(side) - WALL_RADIUS;
  if (gap > 0) {
    if (closing <= 0) return Infinity;
    const distance = gap / closing;
    const along =
      (ray.x + ray.dx * distance - wall.x) * wall.dx +
      (ray.y + ray.dy * distance - wall.y) * wall.dy;
    if (along >= 0 && along <= wall.length) return distance;
  }
  return Math.min(
    rayToCircle(ray, wall.x, wall.y, WALL_RADIUS),
    rayToCircle(ray, wall.x + wall.dx * wall.length, wall.y + wall.dy * wall.length, WALL_RADIUS),
  );
}
