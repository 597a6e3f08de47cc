// The physics, on planck. Lengths are in metres, and the middle of the court is at 0, 0.
import { Chain, Circle, Settings, World, type Body } from "planck";

export const TICKS_PER_SECOND = 60;
export const BALL_RADIUS = 0.55;
export const BEETLE_RADIUS = 0.8;
/** From the middle to a goal line, to the back of a burrow, to a side and to a post. */
export const [LENGTH, DEPTH, WIDTH, MOUTH] = [11, 12.8, 6.5, 2.2];

export interface Point {
  x: number;
  y: number;
}

const HALF: Point[] = [
  { x: LENGTH - 3.5, y: -WIDTH },
  { x: LENGTH, y: -MOUTH },
  { x: DEPTH, y: -MOUTH },
  { x: DEPTH, y: MOUTH },
  { x: LENGTH, y: MOUTH },
  { x: LENGTH - 3.5, y: WIDTH },
];
export const WALL = [...HALF, ...HALF.map(({ x, y }) => ({ x: -x, y: -y }))];

/** A body's place and velocity. */
export type Motion = [x: number, y: number, vx: number, vy: number];

// planck cannot save its contacts, so nothing about them may depend on the past. With boxes this
// wide, each contact is made in the first step, and always in the same order.
Settings.aabbExtension = 100;

export class Court {
  // Nor may it start from the last step's impulses, or count how long a body has been at rest.
  readonly #world = new World({ warmStarting: false, allowSleep: false, continuousPhysics: false });
  readonly ball = this.#disc(BALL_RADIUS, { mass: 0.4, damping: 0.7, bounce: 0.65 });
  readonly beetles = [0, 1, 2, 3].map(() =>
    this.#disc(BEETLE_RADIUS, { mass: 1, damping: 4, bounce: 0.2 }),
  );

  /** The ball's motion comes first. */
  constructor(motions: Motion[]) {
    this.#world.createBody().createFixture(new Chain(WALL, true), { friction: 0 });
    this.place(motions);
  }

  place(motions: Motion[]) {
    [this.ball, ...this.beetles].forEach((body, index) => {
      const [x, y, vx, vy] = motions[index];
      body.setPosition({ x, y });
      body.setLinearVelocity({ x: vx, y: vy });
    });
  }

  motions(): Motion[] {
    return [this.ball, ...this.beetles].map((body) => {
      const [at, velocity] = [body.getPosition(), body.getLinearVelocity()];
      return [at.x, at.y, velocity.x, velocity.y];
    });
  }

  step() {
    // Two half steps cost less than continuous collisions, and keep a fast ball out of a beetle.
    for (let half = 0; half < 2; half++) this.#world.step(0.5 / TICKS_PER_SECOND);
  }

  #disc(radius: number, { mass, damping, bounce }: Record<string, number>): Body {
    const body = this.#world.createDynamicBody({ fixedRotation: true, linearDamping: damping });
    const density = mass / (Math.PI * radius * radius);
    body.createFixture(new Circle(radius), { density, restitution: bounce, friction: 0 });
    return body;
  }
}
