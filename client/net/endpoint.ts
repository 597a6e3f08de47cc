import { Client, type SeatReservation, type Room } from "@colyseus/sdk";
import { messageOf } from "../../rules/text/refusal.ts";
import { refusalIn } from "./http-refusal.ts";
import { JoinError } from "./join-error.ts";

export type Token = string | (() => string | Promise<string>);

export const UNAVAILABLE = 503;
const UNREACHABLE = "The server cannot be reached.";
const NO_SOCKET =
  "The match's server takes no socket: it has just stopped, or its public address is wrong.";

/** The last of each line of joins. It spans connections, since React may make one for each effect. */
const lines = new Map<string, Promise<unknown>>();

/** Where a server is, and who is asking. Whatever it rejects with is a `JoinError`. */
export class Endpoint {
  /** Whether this is a page of the site. */
  readonly page: boolean;
  readonly #url: string;
  readonly #token: Token | undefined;
  readonly #sdk: Client;

  constructor(url: string | URL, token?: Token, page = false) {
    this.page = page;
    this.#url = String(url);
    this.#token = token;
    this.#sdk = new Client(this.#url);
    // The SDK would put this token, which it may have found in storage, in each socket's address.
    this.#sdk.auth.token = "";
  }

  /** Gets a path below the site's root, or with a body posts to it. */
  async ask<Answer>(path: string, body?: object, signal?: AbortSignal): Promise<Answer> {
    const token = await this.#currentToken();
    try {
      const headers = token ? { authorization: `Bearer ${token}` } : undefined;
      const request = { headers, body, signal };
      const { http } = this.#sdk;
      const { data } = await (body ? http.post(path, request) : http.get(path, request));
      if (Object.getPrototypeOf(data) === Object.prototype) return data as Answer;
    } catch (error) {
      const { status, data } = error as { status?: number; data?: unknown };
      if (status !== undefined) {
        const refusal = refusalIn(status, data);
        if (refusal) throw new JoinError(status, refusal.message);
        throw new JoinError(UNAVAILABLE, `${UNREACHABLE} Something in its place said ${status}.`);
      }
    }
    throw new JoinError(UNAVAILABLE, UNREACHABLE);
  }

  /** The socket's address holds only the reservation, which is good once and for seconds. */
  async open(reservation: SeatReservation): Promise<Room> {
    try {
      return await this.#sdk.consumeSeatReservation(reservation);
    } catch (error) {
      const { code, message } = error as { code?: unknown; message: string };
      const isRefusal = typeof code === "number" && code >= 400 && code < 600;
      throw isRefusal ? new JoinError(code, message) : new JoinError(UNAVAILABLE, NO_SOCKET);
    }
  }

  /**
   * Begins `join` once this player's earlier joins of the same `target` have ended. The server
   * keeps a seat's newest socket, so the join that was asked last is then the one that stays.
   */
  inTurn(target: string, join: () => Promise<void>): Promise<void> {
    const key = JSON.stringify([this.#url, typeof this.#token === "string" && this.#token, target]);
    const joining = (lines.get(key) ?? Promise.resolve()).then(join);
    const leave = (): void => void (lines.get(key) === last && lines.delete(key));
    const last: Promise<unknown> = joining.then(leave, leave);
    lines.set(key, last);
    return joining;
  }

  async #currentToken(): Promise<string | undefined> {
    try {
      return typeof this.#token === "function" ? await this.#token() : this.#token;
    } catch (error) {
      throw new JoinError(UNAVAILABLE, `The token function failed: ${messageOf(error)}`);
    }
  }
}
