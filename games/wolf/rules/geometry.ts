export interface Point {
  x: number;
  y: number;
}

export function lengthOf(dx: number, dy: number): number {
  return Math.sqrt(dx * dx + dy * dy);
}

export function distanceBetween(a: Point, b: Point): number {
  return lengthOf(a.x - b.x, a.y - b.y);
}

export function clamp(value: number, least: number, most: number): number {
  return value < least ? least : value > most ? most : value;
}

/** Rounds to a 64th, which a float32 carries exactly on any map. Never −0, which JSON would lose. */
export function snap(value: number): number {
  return Math.round(value * 64) / 64 + 0;
}

/** A ray's direction has length 1. */
export interface Ray extends Point {
  dx: number;
  dy: number;
}

/** How far a ray goes before it is inside a circle: 0 if it starts there, Infinity if never. */
export function rayToCircle(ray: Ray, x: number, y: number, radius: number): number {
  const toX = x - ray.x;
  const toY = y - ray.y;
  const outside = toX * toX + toY * toY - radius * radius;
  if (outside <= 0) return 0;
  const ahead = toX * ray.dx + toY * ray.dy;
  const depth = ahead * ahead - outside;
  return ahead < 0 || depth < 0 ? Infinity : ahead - Math.sqrt(depth);
}
