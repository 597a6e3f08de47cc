import { newGuest } from "../../client/net/connection.ts";

/** Someone who uses the HTTP API alone. Each call resolves to the status and the body's fields. */
export function httpAs(url: string, token: string) {
  async function call(method: string, path: string, body?: unknown, signal?: AbortSignal) {
    const response = await fetch(`${url.replace(/\/$/, "")}/api${path}`, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal,
    });
    return { status: response.status, ...(await response.json()) };
  }
  return {
    token,
    call,
    create: (game: string, settings = {}) => call("POST", "/matches", { game, ...settings }),
    join: (id: string) => call("POST", `/matches/${id}/join`),
    turn: (id: string, seconds?: number, signal?: AbortSignal) =>
      call("GET", `/matches/${id}/turn${seconds ? `?seconds=${seconds}` : ""}`, undefined, signal),
    move: (id: string, move: unknown, more = {}) =>
      call("POST", `/matches/${id}/moves`, { move, ...more }),
  };
}

export async function httpGuest(url: string, name?: string) {
  const guest = await newGuest(url, name);
  return { ...guest, ...httpAs(url, guest.token) };
}

/** A started match of two guests over HTTP. */
export async function httpDuel(url: string, game: string, settings = {}) {
  const [ann, bob] = [await httpGuest(url, "Ann"), await httpGuest(url, "Bob")];
  const { id } = await ann.create(game, settings);
  await bob.join(id);
  return { id: id as string, ann, bob };
}
