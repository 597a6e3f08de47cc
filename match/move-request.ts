import { isRecord } from "../rules/data.ts";
import type { MoveId } from "../rules/journal.ts";
import { Refusal } from "../rules/text/refusal.ts";

export const MAX_ID_LENGTH = 64;

export interface MoveRequest {
  move: unknown;
  /** A move whose id has been accepted is acknowledged again, and not applied. */
  id?: MoveId;
  /** The number of the wait that it was chosen for. */
  wait?: number;
}

/** Throws a `Refusal`. Every move passes through here, and zod would cost more than its rules. */
export function parseMoveRequest(body: unknown): MoveRequest {
  if (!isRecord(body)) throw badRequest("Bad request: expected { move, id? }.");
  const id = body.id ?? undefined;
  const wait = body.wait ?? undefined;
  const isText = typeof id === "string" && id.length <= MAX_ID_LENGTH;
  if (id !== undefined && !Number.isFinite(id) && !isText) {
    throw badRequest(`Bad id: give a number, or a string of up to ${MAX_ID_LENGTH} characters.`);
  }
  if (wait !== undefined && !Number.isInteger(wait)) {
    throw badRequest("Bad wait: give the number of the wait that the move answers.");
  }
  return { move: body.move, id: id as MoveId | undefined, wait: wait as number | undefined };
}

function badRequest(message: string): Refusal {
  return new Refusal({ code: "badRequest", message });
}

/** The id in a body that has not been checked. */
export function idOf(body: unknown): MoveId | undefined {
  return isRecord(body) ? ((body.id as MoveId | null) ?? undefined) : undefined;
}
