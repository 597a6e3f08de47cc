import { connect, type Socket } from "node:net";
import { Client, type Room } from "@colyseus/sdk";
import { newGuest } from "../../../client/net/connection.ts";

export type Match = Room<unknown, { phase: string; awaited: string; outcome: { reason: string } }>;

/** One player, with the stock SDK and plain HTTP. */
export class Guest {
  readonly #url: string;
  readonly #headers: { Authorization: string };
  readonly #client: Client;

  private constructor(url: string, token: string) {
    this.#url = url;
    this.#headers = { Authorization: `Bearer ${token}` };
    this.#client = new Client(url, { headers: this.#headers });
  }

  static async at(url: string): Promise<Guest> {
    return new Guest(url, (await newGuest(url)).token);
  }

  create(game: string, options: object = {}, settings: object = {}): Promise<Match> {
    return entered(this.#client.create(game, { options, ...settings }));
  }

  watch(id: string): Promise<Match> {
    return entered(this.#client.joinById(id, { spectate: true }));
  }

  /** Reads the answer to its end, and keeps none of it. Resolves to its status. */
  async call(method: string, path: string, body?: object): Promise<number> {
    const response = await this.#fetch(method, path, body);
    await response.body?.pipeTo(new WritableStream());
    return response.status;
  }

  /** Opens a match over HTTP, and resolves to its id. */
  async open(game: string, options: object): Promise<string> {
    const response = await this.#fetch("POST", "/api/matches", { game, options });
    if (!response.ok) throw new Error(await response.text());
    return ((await response.json()) as { id: string }).id;
  }

  /** Sends a request so many times on a connection of its own, and reads nothing. */
  pipeline(count: number, method: string, path: string, body?: object): Socket {
    const { hostname, port } = new URL(this.#url);
    const text = JSON.stringify(body) ?? "";
    const head = [
      `${method} ${path} HTTP/1.1`,
      `Host: ${hostname}`,
      `Authorization: ${this.#headers.Authorization}`,
      `Content-Length: ${Buffer.byteLength(text)}`,
    ];
    const socket = connect(Number(port), hostname).on("error", () => {});
    socket.write(`${head.join("\r\n")}\r\n\r\n${text}`.repeat(count));
    return socket.pause();
  }

  #fetch(method: string, path: string, body?: object): Promise<Response> {
    return fetch(this.#url + path, { method, headers: this.#headers, body: JSON.stringify(body) });
  }
}

async function entered(entering: Promise<Room>): Promise<Match> {
  const room = await entering;
  room.reconnection.enabled = false;
  room.onMessage("*", () => {});
  await new Promise((resolve) => room.onStateChange.once(resolve));
  return room as Match;
}

/** Stops decoding patches, which would take the processor from the server. Replies still come. */
export function lookAway(room: Match): Match {
  room.serializer.patch = () => {};
  return room;
}
