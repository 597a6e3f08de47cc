import { Container, Sprite } from "pixi.js";
import { HOLES } from "../rules/board.ts";
import { prefersReducedMotion } from "roomwright/client";
import { GROOVE_SCALE, grooveSpot, spotOf, type Spot } from "./layout.ts";
import { pegTexture, shadowTexture } from "./textures.ts";

export const JUMP_MS = 340;
export const ROLL_MS = 480;
const SETTLE_MS = 120;

/** `lift` is the height above the board: 1 at the top of a jump. */
interface Pose extends Spot {
  lift: number;
  scale: number;
}

interface Flight {
  from: Pose;
  to: Pose;
  ms: number;
  /** Below 0 until it starts. */
  elapsedMs: number;
  hop: number;
}

interface Marble {
  ball: Sprite;
  shadow: Sprite;
  pose: Pose;
  flight?: Flight;
}

/** The 32 pegs, each in a hole, in a hand, in the air or in the groove. */
export class Marbles extends Container {
  readonly #textures = [pegTexture(), shadowTexture()];
  readonly #all: Marble[];
  readonly #bySquare = new Map<number, Marble>();
  #held: Marble | undefined;

  constructor() {
    super({ sortableChildren: true });
    this.#all = HOLES.slice(1).map(() => {
      const [ball, shadow] = this.#textures.map((texture) => new Sprite({ texture, anchor: 0.5 }));
      this.addChild(shadow, ball);
      return { ball, shadow, pose: { x: 0, y: 0, lift: 0, scale: 1 } };
    });
  }

  /** Shows a position at once. */
  arrange(pegs: readonly boolean[]): void {
    const squares = HOLES.filter((square) => pegs[square]);
    this.#bySquare.clear();
    this.#held = undefined;
    this.#all.forEach((marble, i) => {
      marble.flight = undefined;
      marble.pose = i < squares.length ? inHole(squares[i]) : inGroove(i - squares.length);
      if (i < squares.length) this.#bySquare.set(squares[i], marble);
    });
  }

  /** Plays a jump. A peg that was dragged has made its way already, and only drops in. */
  jump(from: number, to: number, dragged: boolean): void {
    const over = (from + to) / 2;
    const [jumper, jumped] = [this.#bySquare.get(from)!, this.#bySquare.get(over)!];
    const resting = inGroove(this.#all.length - this.#bySquare.size);
    this.#bySquare.delete(from);
    this.#bySquare.delete(over);
    this.#bySquare.set(to, jumper);
    if (this.#held === jumper) this.#held = undefined;
    send(jumper, inHole(to), dragged ? { ms: SETTLE_MS } : { ms: JUMP_MS, hop: 1 });
    send(jumped, resting, { ms: ROLL_MS, hop: 1, elapsedMs: dragged ? 0 : -0.7 * JUMP_MS });
  }

  /** Lifts the peg of one square, above its hole or at a pointer, and puts any other back. */
  hold(square: number | undefined, at?: Spot): void {
    const held = square === undefined ? undefined : this.#bySquare.get(square);
    for (const [home, marble] of this.#bySquare) {
      if (marble === this.#held && marble !== held) send(marble, inHole(home), { ms: SETTLE_MS });
    }
    this.#held = held;
    if (!held) return;
    const pose = { ...inHole(square!), ...at, lift: 0.5 };
    if (at) Object.assign(held, { pose, flight: undefined });
    else send(held, pose, { ms: SETTLE_MS });
  }

  /** Says whether any peg is still on its way. */
  advance(deltaMs: number): boolean {
    for (const marble of this.#all) {
      if (marble.flight) fly(marble, marble.flight, deltaMs);
      const { ball, shadow } = marble;
      const { x, y, lift, scale } = marble.pose;
      ball.position.set(x, y - 26 * lift);
      ball.scale.set(scale * (1 + 0.3 * lift));
      ball.zIndex = 1 + lift;
      shadow.position.set(x + scale * (4 + 12 * lift), y + scale * (8 + 14 * lift));
      shadow.scale.set(scale);
      shadow.alpha = 1 - 0.45 * lift;
    }
    return this.#all.some(({ flight }) => flight);
  }

  override destroy(): void {
    super.destroy({ children: true });
    for (const texture of this.#textures) texture.destroy(true);
  }
}

function inHole(square: number): Pose {
  return { ...spotOf(square), lift: 0, scale: 1 };
}

function inGroove(nth: number): Pose {
  return { ...grooveSpot(nth), lift: 0, scale: GROOVE_SCALE };
}

function send(marble: Marble, to: Pose, how: Partial<Flight> & { ms: number }): void {
  if (prefersReducedMotion()) Object.assign(marble, { pose: to, flight: undefined });
  else marble.flight = { from: marble.pose, to, elapsedMs: 0, hop: 0, ...how };
}

function fly(marble: Marble, flight: Flight, deltaMs: number): void {
  const { from, to, ms, hop } = flight;
  const t = Math.max(0, Math.min(1, (flight.elapsedMs += deltaMs) / ms));
  const eased = t * t * (3 - 2 * t);
  const between = (key: keyof Pose): number => from[key] + (to[key] - from[key]) * eased;
  const lift = between("lift") + 4 * hop * t * (1 - t);
  marble.pose = { x: between("x"), y: between("y"), scale: between("scale"), lift };
  if (t === 1) marble.flight = undefined;
}
