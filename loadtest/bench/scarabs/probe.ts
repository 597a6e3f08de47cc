// The example's game, with a player who chases the ball, and a view that keeps what it draws.
import type { GameView } from "roomwright/client";
import { BALL_RADIUS, BEETLE_RADIUS } from "../../../examples/scarabs/court.ts";
import { scarabs } from "../../../examples/scarabs/game.ts";
import type { rules } from "../../../examples/scarabs/rules.ts";

export interface Drawn {
  atMs: number;
  /** How far the ball is drawn inside a beetle, in its own radii. Below 0 it is clear of all. */
  depth: number;
}

async function view(): Promise<{ default: GameView<typeof rules> }> {
  const real = ((await scarabs.view!()) as { default: GameView<typeof rules> }).default;
  const drawn: Drawn[] = [];
  const mount: typeof real.mount = (element, match, page) => {
    const frame = match.frame.bind(match);
    match.frame = (atMs) => {
      const shown = frame(atMs)!;
      const { phase, ball, beetles } = shown.shared;
      const gaps = beetles.map(({ x, y }) => Math.hypot(ball.x - x, ball.y - y));
      const depth = (BALL_RADIUS + BEETLE_RADIUS - Math.min(...gaps)) / BALL_RADIUS;
      if (match.canMove && phase === "play") drawn.push({ atMs: atMs!, depth });
      const [me, far] = [beetles[match.seat!], gaps[match.seat!]];
      const flick = drawn.length % 120 < 10;
      match.steer({ dx: (ball.x - me.x) / far, dy: (ball.y - me.y) / far, flick });
      return shown;
    };
    Object.assign(globalThis, { drawn });
    return real.mount(element, match, page);
  };
  return { default: { ...real, mount } };
}

export const chase = { ...scarabs, name: "chase", view };
