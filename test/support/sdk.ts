import assert from "node:assert/strict";
import { once } from "node:events";
import { Client, type Room } from "@colyseus/sdk";
import { WebSocket, type ClientOptions } from "ws";
import { newGuest } from "../../client/net/connection.ts";
import type { Guest } from "../../schema/api.ts";
import { until } from "./until.ts";

export type TestRoom = Room & {
  /** Every frame since the join, as it came over the wire. */
  frames: Buffer[];
  messages: { type: string; body: any }[];
  /** The close code, once the socket has closed. */
  closed?: number;
};

/** A guest with the stock SDK. Its methods resolve once the first state is there. */
export async function sdkGuest(url: string, name?: string) {
  return sdkAs(url, await newGuest(url, name));
}

/** The same for a guest who exists, such as at a server that has come back on another port. */
export function sdkAs(url: string, guest: Guest) {
  const sdk = new Client(url);
  sdk.auth.token = guest.token;
  return {
    ...guest,
    sdk,
    create: (game: string, settings = {}) => watch(sdk.create(game, settings)),
    joinOrCreate: (game: string, settings = {}) => watch(sdk.joinOrCreate(game, settings)),
    joinById: (id: string, settings = {}) => watch(sdk.joinById(id, settings)),
  };
}

export type SdkGuest = Awaited<ReturnType<typeof sdkGuest>>;

async function watch(joining: Promise<Room>) {
  const room: TestRoom = Object.assign(await joining, { frames: [], messages: [] });
  room.reconnection.enabled = false;
  const { events } = room.connection;
  const decode = events.onmessage!;
  events.onmessage = (event) => {
    room.frames.push(Buffer.from(event.data.slice(0)));
    decode(event);
  };
  room.onMessage("*", (type, body) => room.messages.push({ type: String(type), body }));
  await new Promise((resolve) => {
    room.onStateChange.once(resolve);
    room.onLeave((code) => resolve((room.closed = code)));
  });
  return room;
}

/** A started match with `count` guests, in the order of their seats. */
export async function startedMatch(url: string, game: string, count: number, settings = {}) {
  const guests = await Promise.all(Array.from({ length: count }, (_, i) => sdkGuest(url, `P${i}`)));
  const rooms = [await guests[0].create(game, settings)];
  const id = rooms[0].roomId;
  for (const guest of guests.slice(1)) rooms.push(await guest.joinById(id));
  if (count < rooms[0].state.maxSeats && rooms[0].state.phase === "lobby")
    await rooms[0].request("start");
  await until(() => rooms.every((room) => room.state.phase !== "lobby"));
  return { id, guests, rooms };
}

/** The sentence with which a request or a join is refused. Fails if it is accepted. */
export async function refusalOf(attempt: Promise<unknown>): Promise<string> {
  const error = await attempt.then(
    () => assert.fail("it was accepted"),
    (cause) => cause,
  );
  return error.reason?.message ?? error.reason ?? error.message;
}

/** A socket in a match that sends nothing by itself, not even the SDK's confirmation of its join. */
export async function rawSocket(url: string, token: string, id: string, options?: ClientOptions) {
  const root = url.replace(/\/$/, "");
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${root}/matchmake/joinById/${id}`, { method: "POST", headers });
  const { processId, sessionId } = await response.json();
  const socket = new WebSocket(`${root}/${processId}/${id}?sessionId=${sessionId}`, options);
  await once(socket, "message");
  return socket;
}
