import { createSocket, type Socket } from "node:dgram";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { Refusal } from "roomwright";
import { connect, JoinError, newGuest } from "roomwright/client";
import { nuggets } from "../game.ts";
import { Pace } from "./pace.ts";
import { parseRequest, QUIT } from "./protocol.ts";
import { Relay } from "./relay.ts";
import { nameOf, SendBudget, type Peer } from "./send-budget.ts";

interface Identity {
  id: string;
  token: string;
}

/** A classic player is known by their address and port alone. */
export type ClassicPlayer = Peer & Identity & { spectating: boolean };

interface GatewaySettings {
  /** The game server, and the match in it. */
  url: string;
  match: string;
  allows(address: string): boolean;
  /** Those who were playing or watching when the server last stopped. */
  players?: readonly ClassicPlayer[];
  /** Told who is playing or watching, before a newcomer is. */
  remember?(players: ClassicPlayer[]): void;
}

export const JOINS_PER_SECOND = 10;
const MAX_WAITING_JOINS = 64;
/** Answers to those who are not in the match. The rest get silence. */
const STRANGER_REPLIES_PER_SECOND = 50;
/** macOS refuses a datagram that is larger than the socket's buffer, which is 9 kB at first. */
const SEND_BUFFER_BYTES = 1 << 20;
const NO_SEAT = 409;

/** Port 0 takes any that is free. Throws a `Refusal`. */
export async function bindUdp(host: string, port: number): Promise<Socket> {
  try {
    const { address, family } = await lookup(host);
    const type = family === 6 ? "udp6" : "udp4";
    const socket = createSocket({ type, sendBufferSize: SEND_BUFFER_BYTES });
    await once(socket.bind(port, address), "listening");
    return socket;
  } catch (error) {
    const cause = (error as Error).message;
    throw new Refusal(`Cannot listen on UDP port ${port} (${cause}). Check --udp-port and --host.`);
  }
}

/** Lets clients of the classic UDP protocol into one match. */
export class Gateway {
  readonly #socket: Socket;
  readonly #settings: GatewaySettings;
  readonly #relays = new Map<string, Relay>();
  readonly #players = new Map<string, ClassicPlayer>();
  readonly #budget = new SendBudget();
  readonly #joins = new Pace(JOINS_PER_SECOND, MAX_WAITING_JOINS);
  readonly #strangers = new Pace(STRANGER_REPLIES_PER_SECOND, STRANGER_REPLIES_PER_SECOND);
  /** Clients join one by one, so that letters go in the order of asking. */
  #joining: Promise<void> = Promise.resolve();
  #waitingJoins = 0;
  #lastSend: Promise<unknown> = Promise.resolve();

  constructor(socket: Socket, settings: GatewaySettings) {
    this.#socket = socket;
    this.#settings = settings;
    // Some systems report here that an earlier datagram found nobody. That is not the match's fault.
    socket.on("error", () => {});
    socket.on("message", (datagram, { address, port }) => {
      if (port !== 0 && settings.allows(address)) this.#receive(datagram, { address, port });
    });
    for (const player of settings.players ?? []) {
      if (!settings.allows(player.address)) continue;
      this.#players.set(nameOf(player), player);
      this.#admit(player, player.spectating, () => player);
    }
  }

  get port(): number {
    return this.#socket.address().port;
  }

  /** Without a farewell, the players stay remembered and are told nothing. */
  async close(farewell?: string): Promise<void> {
    this.#socket.removeAllListeners("message");
    for (const relay of this.#relays.values()) relay.end(farewell);
    await this.#joining;
    await this.#lastSend;
    await once(this.#socket.close(), "close");
  }

  #receive(datagram: Buffer, peer: Peer): void {
    const request = parseRequest(datagram);
    const relay = this.#relays.get(nameOf(peer));
    const answer = (message: string): void => {
      if (relay || this.#strangers.take()) this.#send(peer, message, true);
    };
    if (request.type === "error") return answer(`ERROR ${request.text}`);
    if (request.type === "key")
      return relay ? relay.press(request.key) : answer("ERROR not in the game");

    const spectating = request.type === "spectate";
    if (relay)
      return relay.spectating === spectating ? relay.greet() : answer("ERROR already in the game");
    const name = spectating ? "Spectator" : request.name;
    if (name === "") return answer(QUIT.nameless);
    if (this.#waitingJoins >= MAX_WAITING_JOINS || !this.#joins.take())
      return answer("ERROR busy, try again");
    this.#admit(peer, spectating, () => newGuest(this.#settings.url, name));
  }

  #admit(peer: Peer, spectate: boolean, identify: () => Identity | Promise<Identity>): void {
    const name = nameOf(peer);
    const relay = new Relay(spectate, {
      send: (message, deferrable = false) => this.#send(peer, message, deferrable),
      ended: () => {
        this.#relays.delete(name);
        if (this.#players.delete(name)) this.#remember();
      },
    });
    this.#relays.set(name, relay);
    this.#waitingJoins++;
    this.#joining = this.#joining.then(async () => {
      try {
        if (relay.ended) return;
        const { id, token } = await identify();
        if (relay.ended) return;
        this.#players.set(name, { ...peer, id, token, spectating: spectate });
        this.#remember();
        const { url, match } = this.#settings;
        relay.attach(await connect({ url, token }).join(nuggets, match, { spectate }));
      } catch (error) {
        relay.end(error instanceof JoinError && error.code === NO_SEAT ? QUIT.full : QUIT.failed);
      } finally {
        this.#waitingJoins--;
      }
    });
  }

  #remember(): void {
    this.#settings.remember?.([...this.#players.values()]);
  }

  #send(peer: Peer, message: string | Buffer, deferrable: boolean): boolean {
    if (!this.#budget.take(peer, message.length, deferrable)) return false;
    // A failed send is a lost datagram, which the protocol has to live with anyway.
    this.#lastSend = new Promise((sent) =>
      this.#socket.send(message, peer.port, peer.address, sent),
    );
    return true;
  }
}
