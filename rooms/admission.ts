import { ServerError, type AuthContext } from "@colyseus/core";
import { isRecord } from "../rules/data.ts";
import { parseOrRefuse } from "../rules/text/complaint.ts";
import { Refusal } from "../rules/text/refusal.ts";
import { REFUSED } from "../schema/protocol.ts";
import { matchmakingMethodOf } from "./colyseus/patches.ts";
import type { Game } from "./game.ts";
import { newId } from "./ids.ts";
import type { RoomServices } from "./services.ts";
import { createShape, joinShape, matchmakingKey, tableKeyOf, type Admitted } from "./opening.ts";
import type { Player } from "./socket.ts";

/** Runs before matchmaking, and rewrites `settings` in place, since Colyseus passes it on. */
export async function admit(
  services: Pick<RoomServices, "identify" | "allowNewMatch" | "wakeTable" | "scheduler">,
  game: Game,
  token: string | undefined,
  settings: unknown,
  context: AuthContext,
): Promise<Player> {
  const { id, name } = await services.identify(token, context);
  const method = matchmakingMethodOf(context);
  const turn = services.scheduler.turn(id);
  if (turn) await turn;
  const admitted = refusingAs(REFUSED.badRequest, (): Admitted => {
    if (!isRecord(settings)) throw new Refusal("Bad settings: expected an object.");
    if (method === "joinById") return { ...parseOrRefuse("settings", joinShape, settings), method };
    const parsed = parseOrRefuse("settings", createShape, settings);
    return { ...parsed, method, creator: id, key: matchmakingKey(game, parsed) || newId() };
  });
  if (method !== "joinById") await services.allowNewMatch({ id, name });
  if (admitted.table && method !== "create") {
    await services.wakeTable(tableKeyOf(game.name, admitted.key!));
  }
  const target = settings as Record<string, unknown>;
  for (const field in target) delete target[field];
  Object.assign(target, admitted);
  return { id, name };
}

/** Turns a `Refusal` into the error that Colyseus passes to the client with this status. */
export function refusingAs<Value>(status: number, attempt: () => Value): Value {
  try {
    return attempt();
  } catch (error) {
    throw error instanceof Refusal ? new ServerError(status, error.message) : error;
  }
}
