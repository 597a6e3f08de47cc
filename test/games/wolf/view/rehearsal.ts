// A match, a link and a page's client state on a simulated clock, so that a seed repeats a run.
import { Director, type Followed } from "../../../../games/wolf/view/director.ts";
import { TICK_MS } from "../../../../games/wolf/view/playhead.ts";
import type { Intent } from "../../../../games/wolf/view/prediction.ts";
import type { Scene } from "../../../../games/wolf/view/draw/scene.ts";
import { InputBudget } from "../../../../rooms/match/input-budget.ts";
import { wolf } from "../../../../games/wolf/game.ts";
import { seededRandom, type Lagged } from "../../../../rules/index.ts";
import { localMatch } from "../../../../rules/local-match.ts";
import type { Options } from "../../../../games/wolf/rules/options.ts";
import type { Input } from "../../../../games/wolf/rules/world.ts";

const STILL: Intent = { forward: 0, strafe: 0, turn: 0, fire: false };

interface Plan {
  game?: typeof wolf;
  options?: Partial<Options>;
  seats?: number;
  roundTripMs?: number;
  /** Each way. */
  jitterMs?: number;
  fps?: number;
  /** False has the server judge shots in its own present. */
  rewinds?: boolean;
}

/** The page has seat 0. */
export function rehearse(plan: Plan = {}) {
  const { game = wolf, seats, roundTripMs = 0, jitterMs = 0, fps = 60, rewinds = true } = plan;
  const match = localMatch(game, { options: { practice: true, ...plan.options }, seats });
  const random = seededRandom("link");
  const budget = new InputBudget();
  const waiting: { input: Input; drawn: number }[] = [];
  let now = 0;
  let [nextTickAt, nextFrameAt, stalledUntil, consumed] = [TICK_MS, 5, 0, 0];

  /** One way of a TCP connection: what is late holds up what follows. */
  function pipe() {
    const queue: { at: number; arrive(): void }[] = [];
    const send = (arrive: () => void) => {
      const due = now + roundTripMs / 2 + random.int(2 * jitterMs + 1) - jitterMs;
      queue.push({ at: Math.max(due, stalledUntil, queue.at(-1)?.at ?? 0), arrive });
    };
    return { queue, send };
  }
  const [up, down] = [pipe(), pipe()];

  const sentAt: number[] = [];
  const inputs = {
    confirmed: 0,
    roundTripMs,
    send(input: Input, ticksBehind = 0) {
      const drawn = page.view.shared.tick - ticksBehind;
      up.send(() => waiting.push({ input, drawn }));
      return sentAt.push(now);
    },
  };
  const page = { live: true, seat: 0, seats: [], canMove: true, inputs, view: match.view(0) };
  const director = new Director(page satisfies Followed, now);
  const corrections: number[] = [];
  /** For each patch, how long ago the last input that it confirms was sent. */
  const delaysMs: number[] = [];

  function tick() {
    const { take, lapse } = budget.spend(waiting.length);
    const taken = waiting.splice(0, take + lapse).slice(0, take);
    consumed += take + lapse;
    const lagged = ({ input, drawn }): Lagged<Input> => ({
      ...input,
      lag: rewinds ? match.world.tick - drawn : 0,
    });
    match.step({ 0: taken.map(lagged) });
    if (match.world.tick % 3 !== 0) return;
    const [view, confirmed] = [match.view(0), consumed];
    down.send(() => {
      page.view = view;
      inputs.confirmed = confirmed;
      director.hear(now);
      corrections.push(director.prediction!.correction);
      delaysMs.push(now - sentAt[confirmed - 1]);
    });
  }

  let scene = director.frame(now, STILL);
  return {
    match,
    corrections,
    delaysMs,
    sentAt,
    frameMs: 1000 / fps,
    /** Draws the next frame, once all that is due before it has happened. */
    frame(intent: Partial<Intent> = {}): Scene {
      for (;;) {
        const [upAt, downAt] = [up, down].map(({ queue }) => queue[0]?.at ?? Infinity);
        now = Math.min(upAt, downAt, nextTickAt, nextFrameAt);
        if (now === upAt) up.queue.shift()!.arrive();
        else if (now === downAt) down.queue.shift()!.arrive();
        else if (now === nextFrameAt) break;
        else {
          nextTickAt += TICK_MS;
          tick();
        }
      }
      nextFrameAt += 1000 / fps;
      scene = director.frame(now, { ...STILL, ...intent });
      // The director moves the same enemies from frame to frame.
      return { ...scene, enemies: scene.enemies.map((enemy) => ({ ...enemy })) };
    },
    /** `intentOf` sees the frame before. */
    play(seconds: number, intentOf: (scene: Scene) => Partial<Intent> = () => STILL): Scene[] {
      return Array.from({ length: Math.round(seconds * fps) }, () => this.frame(intentOf(scene)));
    },
    /** The link carries nothing for a while. */
    stall: (ms: number) => (stalledUntil = now + roundTripMs / 2 + ms),
    /** The page draws nothing for a while. */
    freeze: (ms: number) => (nextFrameAt += ms),
  };
}
