// The one way in which a server makes a match, whoever asks for it.
import { ServerError } from "@colyseus/core";
import type { Opening, RematchPlan } from "../match/match.ts";
import type { MatchRecord } from "../match/stored.ts";
import type { Step } from "../rules/journal.ts";
import { parseOptions } from "../rules/options.ts";
import { Refusal } from "../rules/text/refusal.ts";
import type { Game } from "../match/game.ts";
import { inSteps } from "./in-steps.ts";
import { following, newMatch, type NewMatch } from "../match/record.ts";
import type { RoomServices } from "./services.ts";

/** Rejects with a `Refusal` for bad options, and with a `ServerError` if the game's code fails. */
export async function openingOf(
  services: RoomServices,
  id: string,
  wanted: NewMatch,
): Promise<Opening> {
  const { game, creator = "", address, steps = [] } = wanted;
  const made = await inSteps(services.guard, { owner: creator }, function* () {
    const warmed = yield* warmUp(game, wanted.like?.options ?? wanted.options);
    const birth = { id, createdAt: services.clock.date(), maps: services.mapsOf(game) };
    return { ...newMatch(wanted, birth), warmed };
  }).catch((error: unknown) => {
    if (error instanceof Refusal) throw error;
    services.log.error({ game: game.name, err: error }, "the game's code threw; no match is made");
    throw new ServerError(500, "The game failed to make this match.");
  });
  const withData = steps.map(async (step): Promise<Step> => {
    if (step.type !== "join" || step.bot || step.data !== undefined) return step;
    const data = await services.seatData?.(step.player, game.name);
    return data === undefined ? step : { ...step, data };
  });
  return { ...made, game, address, steps: await Promise.all(withData) };
}

/** The match that follows `last`, by the game as it now is. Rejects with a `Refusal` if none can. */
export async function rematchOf(
  services: RoomServices,
  game: Game | undefined,
  last: MatchRecord,
  plan: RematchPlan,
): Promise<NewMatch> {
  const { header, creator } = last;
  const { options } = header;
  const run = (): boolean => game?.rules.options?.safeParse(options).success !== false;
  if (!game || !(await services.guard({ owner: creator, run }))) {
    throw new Refusal("The game has changed since this match. Begin a new one.");
  }
  return following(last, game, plan);
}

/** It only fills caches, so whatever it throws is left for `prepare` or the rules to throw again. */
export function* warmUp(game: Game, options: unknown): Generator<unknown, unknown> {
  try {
    if (!game.warmUp) return undefined;
    const steps = game.warmUp(parseOptions(game.rules, options));
    return yield* { [Symbol.iterator]: () => steps };
  } catch {
    return undefined;
  }
}
