import { editionOf, versionOf } from "../rules/contract.ts";
import type { Step } from "../rules/journal.ts";
import { Machine } from "../rules/machine.ts";
import { endMatch } from "../rules/ending.ts";
import { messageOf } from "../rules/text/refusal.ts";
import type { Game } from "./game.ts";
import type { Recovered } from "./match.ts";
import type { OpenMatch } from "./stored.ts";

/** The later builds of a match's game: those that its journal names, and those that it is to move onto. */
export interface Later {
  named: Game[];
  /** Oldest first. */
  offered: Game[];
  /** The number of the build that new matches get. */
  newest?: number;
}

/**
 * Plays a stored match up to its last entry, and pauses before each step so that others can have
 * the thread. `current` is the game that it began with. Throws if that cannot be done.
 */
export function* rebuild(
  current: Game | undefined,
  match: OpenMatch,
  { named, offered, newest = 0 }: Later = { named: [], offered: [] },
): Generator<void, Recovered> {
  const { header } = match.record;
  if (!current) throw new Error(`this server does not have the game ${header.game}`);
  const first = editionOf(current, header.version);
  if (!first) {
    const has = `this server has version ${versionOf(current.rules)}`;
    throw new Error(`it is played by version ${header.version} of ${header.game}, and ${has}`);
  }
  const games = new Map([...named, ...offered].map((game) => [game.build!, game]));
  const builds =
    games.size > 0 ? new Map([...games].map(([id, { rules }]) => [id, rules])) : undefined;
  let machine: Machine | undefined;
  try {
    machine = new Machine(first.rules, header, match.snapshot?.state, builds);
    yield* machine.replaying(match.entries, match.snapshot?.entries);
    if (match.result) endMatch(machine.state, match.result.outcome);
    else if (machine.state.phase === "over") throw new Error("the match ends too early");
    // A view that throws would abort the match as soon as its player came back.
    else for (const seat of machine.state.seats.keys()) machine.view(seat);
  } catch (error) {
    // The machine takes a throw of the rules for the end of the match, and keeps what was thrown.
    const cause = machine?.fault?.error;
    const why = cause === undefined ? "" : `, after they threw: ${messageOf(cause)}`;
    throw new Error(`its rules do not play its journal: ${messageOf(error)}${why}`, {
      cause: cause ?? error,
    });
  }
  const upgrades: Step[] = [];
  const stays: Recovered["stays"] = [];
  for (const { build } of match.result ? [] : offered) {
    yield;
    const refusal = machine.apply({ type: "upgrade", build: build!, at: machine.state.at });
    if (refusal) stays.push({ build: build!, message: refusal.message });
    else upgrades.push(machine.taken!);
  }
  const game = games.get(machine.state.upgraded?.to ?? "") ?? first;
  return {
    ...match,
    game,
    machine,
    upgrades,
    stays,
    superseded: (game.buildNumber ?? newest) < newest,
  };
}
