// The example's game, with a view that also keeps each frame that it draws in `window.drawn`.
import type { GameView } from "roomwright/client";
import { blobs } from "../../../examples/blobs/game.ts";
import type { Blob, rules } from "../../../examples/blobs/rules.ts";

export interface Drawn {
  atMs: number;
  /** Whether the player wanted to move when the frame was drawn. */
  steered: boolean;
  blobs: Record<string, Blob>;
}

async function view(): Promise<{ default: GameView<typeof rules> }> {
  const real = ((await blobs.view!()) as { default: GameView<typeof rules> }).default;
  const drawn: Drawn[] = [];
  const mount: typeof real.mount = (element, match, page) => {
    const [frame, steer] = [match.frame.bind(match), match.steer.bind(match)];
    let steered = false;
    match.steer = (input) => {
      steered = Boolean(input?.dx || input?.dy);
      steer(input);
    };
    match.frame = (atMs) => {
      const shown = frame(atMs);
      if (match.canMove) drawn.push({ atMs: atMs!, steered, blobs: shown!.own!.blobs });
      return shown;
    };
    Object.assign(globalThis, { drawn });
    return real.mount(element, match, page);
  };
  return { default: { ...real, mount } };
}

export const crowd = { ...blobs, name: "crowd", view };
export const alone = { ...blobs, name: "alone", view, bots: 0 };
