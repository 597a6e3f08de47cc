import type { Graphics } from "pixi.js";
import type { Jump } from "../rules/board.ts";
import { PEG_RADIUS, spotOf } from "./layout.ts";

const LIGHT = 0xfff3c4;
const DARK = 0x1a0c03;

interface Hints {
  /** The jumps that this page may make now. */
  jumps: readonly Jump[];
  lifted: number | undefined;
  /** The hole under the pointer or the keyboard's cursor. */
  aim: number | undefined;
  /** The keyboard's cursor, while the keyboard is in use. */
  cursor: number | undefined;
  last: { from: number; to: number; color: string } | undefined;
}

/** Draws what lies on the wood, under the pegs. */
export function drawHints(pen: Graphics, { jumps, lifted, aim, cursor, last }: Hints): void {
  pen.clear();
  if (last) drawTrail(pen, last);
  for (const from of new Set(jumps.map((jump) => jump.from))) {
    const { x, y } = spotOf(from);
    const alpha = from === (lifted ?? aim) ? 1 : lifted === undefined ? 0.8 : 0.25;
    pen.circle(x, y, PEG_RADIUS + 6).stroke({ color: LIGHT, width: from === aim ? 6 : 4, alpha });
  }
  for (const { to } of jumps.filter(({ from }) => from === (lifted ?? aim))) {
    const { x, y } = spotOf(to);
    if (lifted !== undefined) {
      for (const radius of [46, 41, 36])
        pen.circle(x, y, radius).fill({ color: LIGHT, alpha: 0.16 });
      pen.circle(x, y, 29).stroke({ color: LIGHT, width: 5 });
    }
    pen.circle(x, y, to === aim ? 21 : 11).fill({ color: LIGHT });
  }
  if (cursor !== undefined) drawCursor(pen, cursor);
}

/** An arrow from the hole that the last jump left, across the one that it emptied. */
function drawTrail(pen: Graphics, { from, to, color }: NonNullable<Hints["last"]>): void {
  const [start, end] = [spotOf(from), spotOf(to)];
  const [dx, dy] = [Math.sign(end.x - start.x), Math.sign(end.y - start.y)];
  const [x, y] = [end.x - 52 * dx, end.y - 52 * dy];
  for (const style of [
    { color: DARK, width: 13 },
    { color, width: 6 },
  ]) {
    pen.moveTo(start.x, start.y).lineTo(x, y);
    pen.moveTo(x - 14 * (dx + dy), y - 14 * (dy + dx)).lineTo(x, y);
    pen.lineTo(x - 14 * (dx - dy), y - 14 * (dy - dx));
    pen.stroke({ ...style, cap: "round", join: "round" });
  }
  pen.circle(start.x, start.y, 9).fill(color);
}

function drawCursor(pen: Graphics, square: number): void {
  const { x, y } = spotOf(square);
  for (const style of [
    { color: DARK, width: 10 },
    { color: 0xffffff, width: 5 },
  ]) {
    for (const dx of [-1, 1]) {
      for (const dy of [-1, 1]) {
        pen.moveTo(x + 47 * dx, y + 29 * dy).lineTo(x + 47 * dx, y + 47 * dy);
        pen.lineTo(x + 29 * dx, y + 47 * dy);
      }
    }
    pen.stroke({ ...style, cap: "round", join: "round" });
  }
}
