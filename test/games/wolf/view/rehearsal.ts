import { wolf } from "../../../../games/wolf/game.ts";
import { Director } from "../../../../games/wolf/view/director.ts";
import type { Scene } from "../../../../games/wolf/view/draw/scene.ts";
import type { Intent } from "../../../../games/wolf/view/gunner.ts";
import { watchCorrections } from "../../../../loadtest/bench/wolf/corrections.ts";
import { rehearsal, type Conditions } from "../../../support/rehearsal.ts";

const STILL: Intent = { forward: 0, strafe: 0, turn: 0, fire: false };

/** Wolf's client state, on a simulated link and clock. */
export function rehearse({ game = wolf, ...plan }: Conditions & { game?: typeof wolf } = {}) {
  const run = rehearsal(game, { ...plan, options: { practice: true, ...plan.options } });
  const { corrections } = watchCorrections(run.page);
  const director = new Director(run.page, 0);
  run.page.onChange(() => director.hear());
  let scene = director.frame(0, STILL);
  return {
    ...run,
    corrections,
    frame(intent: Partial<Intent> = {}): Scene {
      scene = director.frame(run.untilFrame(), { ...STILL, ...intent });
      // The director moves the same enemies from frame to frame.
      return { ...scene, enemies: scene.enemies.map((enemy) => ({ ...enemy })) };
    },
    /** `intentOf` sees the frame before. */
    play(seconds: number, intentOf: (scene: Scene) => Partial<Intent> = () => STILL): Scene[] {
      const length = Math.round((seconds * 1000) / run.frameMs);
      return Array.from({ length }, () => this.frame(intentOf(scene)));
    },
  };
}
