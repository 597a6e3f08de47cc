import { editionOf, versionOf } from "../rules/contract.ts";
import { stepsOf } from "../rules/journal.ts";
import { Machine } from "../rules/machine.ts";
import { endMatch } from "../rules/referee.ts";
import { messageOf } from "../rules/text/refusal.ts";
import type { Game } from "../rooms/game.ts";
import type { Recovered } from "./match.ts";
import type { OpenMatch } from "./stored.ts";

/**
 * Plays a stored match up to its last entry, and pauses before each step so that others can have
 * the thread. `current` is its game. Throws if that cannot be done.
 */
export function* rebuild(current: Game | undefined, match: OpenMatch): Generator<void, Recovered> {
  const { header } = match.record;
  if (!current) throw new Error(`this server does not have the game ${header.game}`);
  const game = editionOf(current, header.version);
  if (!game) {
    const has = `this server has version ${versionOf(current.rules)}`;
    throw new Error(`it is played by version ${header.version} of ${header.game}, and ${has}`);
  }
  let machine: Machine | undefined;
  try {
    machine = new Machine(game.rules, header, match.snapshot?.state);
    for (const step of stepsOf(match.entries)) {
      yield;
      machine.retake(step);
    }
    if (match.result) endMatch(machine.state, match.result.outcome);
    else if (machine.state.phase === "over") throw new Error("the match ends too early");
    // A view that throws would abort the match as soon as its player came back.
    else for (const seat of machine.state.seats.keys()) machine.view(seat);
    return { ...match, game, machine };
  } catch (error) {
    // The machine takes a throw of the rules for the end of the match, and keeps what was thrown.
    const cause = machine?.fault?.error ?? error;
    throw new Error(`the rules no longer play its journal: ${messageOf(cause)}`, { cause });
  }
}
