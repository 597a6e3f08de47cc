import type { ShownMatch } from "../../../client/index.ts";
import { distanceBetween, type Point } from "../../../games/wolf/rules/geometry.ts";
import type { WolfRules } from "../../../games/wolf/rules/rules.ts";

type Watched = Pick<ShownMatch<WolfRules>, "steer" | "onChange" | "inputs" | "view" | "seat">;

/** For each patch, how far the server has the player from where the same inputs were predicted to. */
export function watchCorrections(match: Watched): { corrections: number[]; stop: () => void } {
  const corrections: number[] = [];
  const predicted = new Map<number, Point>();
  const steer = match.steer.bind(match);
  match.steer = (wanted, amend) =>
    steer(wanted, (input, sending) => {
      predicted.set(sending.serial - 1, sending.view.shared.players[match.seat!]);
      return amend?.(input, sending) ?? input;
    });
  const stop = match.onChange(() => {
    const place = predicted.get(match.inputs!.confirmed);
    if (place) corrections.push(distanceBetween(place, match.view!.shared.players[match.seat!]));
  });
  return { corrections, stop };
}
