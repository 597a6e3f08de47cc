// The one way in which a match comes to be, whoever asks for it.
import { ServerError } from "@colyseus/core";
import { z } from "zod";
import type { Opening, RematchPlan } from "../match/match.ts";
import type { MatchRecord } from "../match/stored.ts";
import { tableShape } from "../match/text.ts";
import { versionOf } from "../rules/contract.ts";
import { sameData } from "../rules/data.ts";
import { hashData } from "../rules/fairness.ts";
import { SEMANTICS, type Step } from "../rules/journal.ts";
import { Machine } from "../rules/machine.ts";
import { parseOptions } from "../rules/options.ts";
import { Refusal } from "../rules/text/refusal.ts";
import { PAGE_STATES } from "../schema/protocol.ts";
import type { Game } from "./game.ts";
import { inSteps } from "./guard.ts";
import { newSecret } from "./ids.ts";
import type { NewMatch, RoomServices } from "./services.ts";

const MAX_SEED_LENGTH = 200;

export const joinShape = z.object({
  spectate: z.boolean().optional(),
  salt: z.boolean().optional(),
  page: z.enum(PAGE_STATES).optional(),
});

export const createShape = joinShape.extend({
  options: z.unknown().optional(),
  private: z.boolean().optional(),
  table: tableShape.optional(),
  seed: z.string().max(MAX_SEED_LENGTH).optional(),
});

export type CreateSettings = z.infer<typeof createShape>;

/** Table and options make one key: with two, a player who names no table would match any. */
export function matchmakingKey(settings: CreateSettings, options: unknown): string {
  // By way of capitals, so that "ß" meets "SS" and both Greek sigmas meet.
  const table = (settings.table ?? "").toLowerCase().toUpperCase().normalize("NFC");
  const privacy = settings.seed ?? settings.private ?? false;
  return privacy !== false && !table ? "" : hashData([table, privacy, options]);
}

/** Rejects with a `Refusal` for bad options, and with a `ServerError` if the game's code fails. */
export async function openingOf(
  services: RoomServices,
  id: string,
  wanted: NewMatch,
): Promise<Opening> {
  const { game, creator = "", address, steps = [] } = wanted;
  const made = await inSteps(services.guard, { owner: creator }, function* () {
    const warmed = yield* warmUp(game, wanted.like?.options ?? wanted.options);
    const record = recordOf(services, id, wanted);
    const machine = new Machine(game.rules, record.header);
    return { record: { ...record, ...wanted.terms?.(machine.range) }, machine, warmed };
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
  { players, starts }: RematchPlan,
): Promise<NewMatch> {
  const { id, header, creator, creatorWatches, table, ratable } = last;
  const { options } = header;
  const run = (): boolean => game?.rules.options?.safeParse(options).success !== false;
  if (!game || !(await services.guard({ owner: creator, run }))) {
    throw new Refusal("The game has changed since this match. Begin a new one.");
  }
  return {
    game,
    creator,
    like: { options },
    steps: players.map(({ bot, ...who }) => ({ type: "join", ...who, ...(bot && { bot }) })),
    terms: () => ({ creatorWatches, private: last.private, table, ratable, starts, rematchOf: id }),
  };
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

function recordOf(services: RoomServices, id: string, wanted: NewMatch): MatchRecord {
  const { game, like, seed, spectate = false } = wanted;
  const { rules, build } = game;
  const chosen = (like?.options ?? parseOptions(rules, wanted.options)) as Record<string, unknown>;
  const prepared = like ? chosen : game.prepare?.(structuredClone(chosen), services.mapsOf(game));
  const semantics = like && "semantics" in like ? like.semantics : SEMANTICS;
  const hidden = wanted.private === true || seed !== undefined;
  const areDefaults = !rules.options || sameData(chosen, rules.options.safeParse({}).data);
  return {
    id,
    createdAt: services.clock.date(),
    header: {
      game: game.name,
      version: versionOf(rules),
      ...(build !== undefined && { build }),
      ...(semantics !== undefined && { semantics }),
      options: prepared ?? chosen,
      secret: newSecret(),
      ...(seed !== undefined && { seed }),
    },
    creator: wanted.creator ?? "",
    creatorWatches: spectate,
    private: hidden,
    table: wanted.table ?? "",
    matchmakingKey: like ? "" : matchmakingKey(wanted, chosen),
    // A host without a seat may stop the match at will, and so could undo any loss.
    ratable: !hidden && !spectate && areDefaults,
    starts: "full",
  };
}
