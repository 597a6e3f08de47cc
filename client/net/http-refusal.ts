/**
 * The sentence in the body of a failed request, if the server itself wrote it: its refusals repeat
 * their status. A proxy's own 404 or 401 says nothing about a match or a player.
 */
export function refusalIn(status: number, body: unknown): string | undefined {
  const { code, error } = (body ?? {}) as Record<string, unknown>;
  return code === status && typeof error === "string" ? error : undefined;
}
