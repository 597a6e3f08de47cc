import { leadersOf } from "./outcome.ts";
import { rules, type Blackjack } from "./rules.ts";

/** It plays alike, but the leaders always win: also alone, with nothing, or without having bet. */
export const version1: Blackjack = {
  ...rules,
  version: 1,
  finish: undefined,

  setup(options, match) {
    const { dealtIn: _dealtIn, leavers: _leavers, ...world } = rules.setup(options, match);
    return world;
  },

  next(world, match) {
    const next = rules.next(world, match);
    if ("wait" in next) return next;
    const ranked = match.seats.filter((seat) => world.players[seat].firstRound <= world.round);
    return ranked.length > 0 ? leadersOf(world, ranked) : { winners: [], reason: "everyone left" };
  },
};
