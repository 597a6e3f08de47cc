import { randomBytes } from "node:crypto";
import { ServerError, type AuthContext } from "@colyseus/core";
import { z } from "zod";
import { versionOf } from "../../rules/contract.ts";
import { isRecord, sameData } from "../../rules/data.ts";
import { hashData } from "../../rules/fairness.ts";
import { parseOptions } from "../../rules/options.ts";
import { parseOrRefuse, Refusal } from "../../rules/refusal.ts";
import { REFUSED } from "../../schema/protocol.ts";
import type { Game } from "../game.ts";
import type { RoomServices, Player } from "../services.ts";
import type { MatchRecord } from "../match/store.ts";
import { tableShape } from "../text.ts";

const MAX_SEED_LENGTH = 200;

const joinShape = z.object({ spectate: z.boolean().optional(), salt: z.boolean().optional() });

const createShape = joinShape.extend({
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

/** Runs before matchmaking, and rewrites `settings` in place, since Colyseus passes it on. */
export async function admit(
  host: RoomServices,
  game: Game,
  token: string | undefined,
  settings: unknown,
  context: AuthContext,
): Promise<Player> {
  const { id, name } = await host.identify(token, context);
  const url = (context.req as { url?: string } | undefined)?.url ?? "";
  const method = /\/matchmake\/(\w+)\//.exec(url)?.[1] ?? "create";
  const admitted = refusingAs(REFUSED.badRequest, (): Admitted => {
    if (!isRecord(settings)) throw new Refusal("Bad settings: expected an object.");
    if (method === "joinById") return { ...parseOrRefuse("settings", joinShape, settings), method };
    const parsed = parseOrRefuse("settings", createShape, settings);
    return { ...parsed, method, creator: id, key: matchmakingKey(game, parsed) || newId() };
  });
  if (method !== "joinById") await host.allowNewMatch({ id, name });
  const target = settings as Record<string, unknown>;
  for (const field in target) delete target[field];
  Object.assign(target, admitted);
  return { id, name };
}

/** Table and options make one key: with two, a player who names no table would match any. */
function matchmakingKey(game: Game, settings: CreateSettings): string {
  const options = parseOptions(game.rules, settings.options);
  // By way of capitals, so that "ß" meets "SS" and both Greek sigmas meet.
  const table = (settings.table ?? "").toLowerCase().toUpperCase().normalize("NFC");
  const privacy = settings.seed ?? settings.private ?? false;
  return privacy !== false && !table ? "" : hashData([table, privacy, options]);
}

/** A new match, with a new secret. Throws a `Refusal` for bad options. */
export function newRecord(
  host: RoomServices,
  game: Game,
  id: string,
  settings: Admitted,
): MatchRecord {
  const { seed, spectate = false } = settings;
  const chosen = parseOptions(game.rules, settings.options);
  const options = game.prepare?.(structuredClone(chosen), host.mapsOf(game)) ?? chosen;
  const hidden = settings.private === true || seed !== undefined;
  return {
    id,
    createdAt: Date.now(),
    header: {
      game: game.name,
      version: versionOf(game.rules),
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

export function newSecret(): string {
  return randomBytes(32).toString("hex");
}

/** 72 random bits in letters and digits, since a private match's id is its password. */
export function newId(): string {
  const id = randomBytes(9).toString("base64url");
  return /[-_]/.test(id) ? newId() : id;
}

/** Turns a `Refusal` into the error that Colyseus passes to the client with this status. */
export function refusingAs<Value>(status: number, attempt: () => Value): Value {
  try {
    return attempt();
  } catch (error) {
    throw error instanceof Refusal ? new ServerError(status, error.message) : error;
  }
}
