// Colyseus's private encoder gives an object a 16-bit count of keys, and a `Map` as many bits as it
// needs. Both are a map in MessagePack, so a client cannot tell them apart.
import { isRecord } from "../../rules/data.ts";
import { messageOf } from "../../rules/text/refusal.ts";

/** Sends plain data, however many keys its objects have. `send` must encode before it sends. */
export function sendWide(body: unknown, send: (body: unknown) => void): void {
  try {
    send(body);
  } catch (error) {
    if (!messageOf(error).includes("16-bit map size")) throw error;
    send(withMaps(body));
  }
}

function withMaps(data: unknown): unknown {
  if (Array.isArray(data)) return data.map(withMaps);
  if (!isRecord(data)) return data;
  return new Map(Object.entries(data).map(([key, value]) => [key, withMaps(value)]));
}
