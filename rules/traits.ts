import type { Rules } from "./contract.ts";
import { standInFor } from "./flow/contract.ts";
import { startOf } from "./undo/undo.ts";
import { takesDrawOffers } from "./waits/draw-offers.ts";

/** What the site must know of rules that it may not have. It is plain data, and no secret. */
export interface Traits {
  undo?: { rated: boolean; unrated: boolean };
  drawOffers?: boolean;
  /** The reasons for going out after which a bot plays on for the seat. */
  standsInAfter?: string[];
  own?: boolean;
  spectator?: boolean;
  scramble?: boolean;
}

export function traitsOf(rules: Rules): Traits {
  const undoes = (rated: boolean): boolean => startOf(rules, rated).undo === true;
  return {
    undo: { rated: undoes(true), unrated: undoes(false) },
    drawOffers: takesDrawOffers(rules),
    standsInAfter: ["resigned", "away", "removed"].filter((out) => standInFor(rules, { out })),
    own: rules.own !== undefined,
    spectator: rules.spectator !== undefined,
    scramble: rules.scramble !== undefined,
  };
}
