import type { RefusalCode, Refused } from "../../rules/text/refusals.ts";

/**
 * The refusal in the body of a failed request, if the server itself wrote it: its refusals repeat
 * their status. A proxy's own 404 or 401 says nothing about a match or a player.
 */
export function refusalIn(status: number, body: unknown): Refused | undefined {
  const { code, error, reason = "refused" } = (body ?? {}) as Record<string, unknown>;
  const isOwn = code === status && typeof error === "string";
  return isOwn ? { code: reason as RefusalCode, message: error } : undefined;
}
