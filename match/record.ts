// What is fixed about a new match, on a server or in a page.
import { z } from "zod";
import type { RematchPlan } from "./match.ts";
import type { MatchRecord } from "./stored.ts";
import { tableShape } from "./text.ts";
import { isArena, versionOf } from "../rules/contract.ts";
import { hashData } from "../rules/fairness.ts";
import { SEMANTICS, type Header, type Step } from "../rules/journal.ts";
import { Machine } from "../rules/machine.ts";
import { parseOptions } from "../rules/options.ts";
import { PAGE_STATES } from "../schema/protocol.ts";
import type { Game } from "./game.ts";
import { newSecret } from "./ids.ts";
import { defaultsOf, ratingFor } from "./rated.ts";

const MAX_SEED_LENGTH = 200;

export const joinShape = z.object({
  spectate: z.boolean().optional(),
  salt: z.boolean().optional(),
  returning: z.boolean().optional(),
  page: z.enum(PAGE_STATES).optional(),
});

export const createShape = joinShape.extend({
  options: z.unknown().optional(),
  private: z.boolean().optional(),
  table: tableShape.optional(),
  seed: z.string().max(MAX_SEED_LENGTH).optional(),
});

export type CreateSettings = z.infer<typeof createShape>;

/** Those whose keys are equal meet: at a named table whatever their options, elsewhere only with the same. */
export function matchmakingKey(settings: CreateSettings, options?: unknown): string {
  // By way of capitals, so that "ß" meets "SS" and both Greek sigmas meet.
  const table = (settings.table ?? "").toLowerCase().toUpperCase().normalize("NFC");
  const privacy = settings.seed ?? settings.private ?? false;
  if (table) return hashData([table, privacy]);
  return privacy === false ? hashData([table, privacy, options]) : "";
}

/** The key of a match's named table. A rematch is at that table too, though matchmaking cannot fill it. */
export function keyOfTable({ table, private: hidden, header: { seed } }: MatchRecord): string {
  return matchmakingKey({ table, private: hidden, seed });
}

/** What a new match is to be. */
export interface NewMatch {
  game: Game;
  options?: unknown;
  private?: boolean;
  table?: string;
  seed?: string;
  /** Its creator takes no seat. */
  spectate?: boolean;
  /** Absent for a match that the application opens. */
  creator?: string;
  address?: string;
  /** Its seats, and its start if that is not to wait. People get their seat data first. */
  steps?: Step[];
  /** It takes its options as another match stored them, and perhaps that match's semantics. */
  like?: Pick<Header, "options"> & { semantics?: number | undefined };
  /** What differs from the record of a match that a player creates. */
  terms?(range: Machine["range"]): Partial<MatchRecord>;
}

/** What a match takes from the place where it is made. `maps` are those that `prepare` gets. */
interface Birth {
  id: string;
  createdAt: number;
  maps: Record<string, string>;
}

/** Runs the game's code. Throws a `Refusal` for bad options. */
export function newMatch(
  wanted: NewMatch,
  birth: Birth,
): { record: MatchRecord; machine: Machine } {
  const record = recordOf(wanted, birth);
  const machine = new Machine(wanted.game.rules, record.header);
  return { record: Object.assign(record, wanted.terms?.(machine.range)), machine };
}

/** The match that follows `last`, with the same options and terms. */
export function following(
  last: MatchRecord,
  game: Game,
  { players, starts }: RematchPlan,
): NewMatch {
  const { creator, creatorWatches, table, ratable, kind } = last;
  return {
    game,
    creator,
    like: { options: last.header.options },
    steps: players.map(({ bot, ...who }): Step => ({ type: "join", ...who, ...(bot && { bot }) })),
    terms: () => ({
      creatorWatches,
      private: last.private,
      table,
      ratable,
      kind,
      // The application's players stay its choice, and none of them becomes host.
      starts: last.starts === "seated" && starts === "arrived" ? "seated" : starts,
      rematchOf: last.id,
    }),
  };
}

function recordOf(wanted: NewMatch, { id, createdAt, maps }: Birth): MatchRecord {
  const { game, like, seed, spectate = false } = wanted;
  const { rules, build } = game;
  const chosen = (like?.options ?? parseOptions(rules, wanted.options)) as Record<string, unknown>;
  const prepared = like ? chosen : game.prepare?.(structuredClone(chosen), maps);
  const semantics = like && "semantics" in like ? like.semantics : SEMANTICS;
  const hidden = wanted.private === true || seed !== undefined;
  const rating = ratingFor(game.rated, chosen, defaultsOf(rules));
  return {
    id,
    createdAt,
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
    ratable: !hidden && !spectate && rating !== undefined,
    kind: rating?.kind,
    starts: "full",
    standing: isArena(rules) || undefined,
    arena: isArena(rules) || undefined,
    rematchOf: undefined,
  };
}
