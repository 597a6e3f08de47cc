import { z } from "zod";
import { versionOf } from "../rules/contract.ts";
import { sameData } from "../rules/data.ts";
import { hashData } from "../rules/fairness.ts";
import { SEMANTICS } from "../rules/journal.ts";
import { parseOptions } from "../rules/options.ts";
import { PAGE_STATES } from "../schema/protocol.ts";
import type { Game } from "./game.ts";
import { newSecret } from "./ids.ts";
import type { MatchRecord } from "../match/stored.ts";
import type { RoomServices } from "./services.ts";
import { tableShape } from "../match/text.ts";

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

/** A client's settings once `admit` has checked them and added what only the server may say. */
export interface Admitted extends CreateSettings {
  /** The one field that matchmaking filters by. */
  key?: string;
  creator?: string;
  method?: string;
}

/** Table and options make one key: with two, a player who names no table would match any. */
export function matchmakingKey(game: Game, settings: CreateSettings): string {
  const options = parseOptions(game.rules, settings.options);
  // By way of capitals, so that "ß" meets "SS" and both Greek sigmas meet.
  const table = (settings.table ?? "").toLowerCase().toUpperCase().normalize("NFC");
  const privacy = settings.seed ?? settings.private ?? false;
  return privacy !== false && !table ? "" : hashData([table, privacy, options]);
}

/** A new match, with a new secret. Throws a `Refusal` for bad options. */
export function newRecord(
  services: Pick<RoomServices, "mapsOf" | "clock">,
  game: Game,
  id: string,
  settings: Admitted,
): MatchRecord {
  const { seed, spectate = false } = settings;
  const chosen = parseOptions(game.rules, settings.options);
  const options = game.prepare?.(structuredClone(chosen), services.mapsOf(game)) ?? chosen;
  const hidden = settings.private === true || seed !== undefined;
  return {
    id,
    createdAt: services.clock.date(),
    header: {
      game: game.name,
      version: versionOf(game.rules),
      ...(game.build !== undefined && { build: game.build }),
      semantics: SEMANTICS,
      options,
      secret: newSecret(),
      ...(seed !== undefined && { seed }),
    },
    creator: settings.creator ?? "",
    creatorWatches: spectate,
    private: hidden,
    table: settings.table ?? "",
    matchmakingKey: matchmakingKey(game, settings),
    // A host without a seat may stop the match at will, and so could undo any loss.
    ratable: !hidden && !spectate && areDefaults(game, chosen),
    starts: "full",
  };
}

function areDefaults({ rules }: Game, options: unknown): boolean {
  return !rules.options || sameData(options, rules.options.safeParse({}).data);
}

/** What a match that sleeps at a named table is found by. */
export function tableKeyOf(game: string, key: string): string {
  return `${game} ${key}`;
}
