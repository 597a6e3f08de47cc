import { ClientState, ServerError } from "@colyseus/core";
import { isRealTime } from "../rules/contract.ts";
import type { Step } from "../rules/journal.ts";
import { REFUSALS } from "../rules/text/refusals.ts";
import { Refusal } from "../rules/text/refusal.ts";
import { seatOf } from "../rules/state.ts";
import type { Turn } from "../schema/api.ts";
import { newId } from "./ids.ts";
import type { Quotas } from "../match/rate-limit.ts";
import { HANDLERS, sentenceFor } from "./requests.ts";
import type { MatchParts } from "./requests/request.ts";
import type { RoomState } from "./room-state.ts";
import type { RoomServices } from "./services.ts";
import { seatDataFor, takeSeat, type Denial } from "../match/arrival.ts";
import type { SeatReply, SeatRequest } from "./seats/http/request.ts";
import type { Player, Socket } from "./socket.ts";
import { noteTurn } from "./seats/http/turn.ts";

interface HttpSocket extends Socket {
  readonly http: NonNullable<Socket["http"]>;
  fixed?: unknown;
  /** As of the last patch. */
  turn?: () => Turn;
}

interface Room extends MatchParts {
  readonly services: RoomServices;
  readonly sockets: Socket[];
}

interface RoomAccess {
  quotas: Quotas;
  shown: RoomState;
  /** A request has begun or ended. */
  activity(): void;
}

/**
 * The seats that programs hold over HTTP. Each stands among the room's sockets, with a client that
 * is never patched, and so has a socket's presence, view, rates and requests. It stays between requests.
 */
export class HttpSeats {
  readonly #room: Room;
  readonly #access: RoomAccess;
  readonly #byPlayer = new Map<string, HttpSocket>();

  constructor(room: Room, access: RoomAccess) {
    this.#room = room;
    this.#access = access;
  }

  /** Before a room's first round: seats that were taken over HTTP are present from the start. */
  restore(firstSteps: readonly Step[]): void {
    const { phase, seats } = this.#room.runner.machine.state;
    const held = phase === "over" ? [] : seats.filter(({ out }) => !out);
    for (const { player, name, http } of [
      ...held,
      ...firstSteps.filter((step) => step.type === "join"),
    ]) {
      if (http) this.#attach({ id: player, name });
    }
  }

  /** Never rejects, since an error would lose its status on the way to another process. */
  async answer(request: SeatRequest): Promise<SeatReply> {
    const { runner } = this.#room;
    if (runner.stopped) return { gone: true };
    try {
      if (isRealTime(runner.game.rules)) throw new Refusal(REFUSALS.needsSocket);
      return await this.#serve(request);
    } catch (error) {
      if (error instanceof ServerError) return { refusal: error.message, status: error.code };
      return { refusal: sentenceFor(this.#room, request.type, error) };
    }
  }

  /** Call it once the state holds the match as it may be shown. */
  show(): void {
    const { runner, services } = this.#room;
    for (const socket of this.#byPlayer.values()) {
      const { state } = this.#access.shown;
      const isNew = !socket.turn;
      socket.turn = noteTurn(runner, services.clock, state, socket);
      releasePolls(socket);
      if (isNew || this.#isDone(socket)) this.#linger(socket);
    }
  }

  /** The room has stopped. */
  stop(): void {
    for (const socket of this.#byPlayer.values()) releasePolls(socket);
  }

  async #serve({ type, player, body, waitMs = 0 }: SeatRequest): Promise<SeatReply> {
    let socket = this.#byPlayer.get(player.id);
    if (type === "hangUp") {
      if (socket) releasePolls(socket, true);
      return {};
    }
    if (!socket?.turn) socket = await this.#enter(player, type === "join");
    if (!socket?.turn) return { gone: true };
    if (!socket.messages.take()) throw new Refusal(REFUSALS.tooFast);
    socket.http.requests++;
    try {
      this.#access.activity();
      if (type === "turn" || type === "join") return await this.#poll(socket, waitMs);
      await HANDLERS[type](this.#room, socket, body);
      return {};
    } finally {
      socket.http.requests--;
      this.#linger(socket);
      this.#access.activity();
    }
  }

  /** Undefined if the room has stopped. */
  async #enter(player: Player, joining: boolean): Promise<HttpSocket | undefined> {
    const { runner, lobby, services } = this.#room;
    const isSeated = (): boolean => seatOf(runner.machine.state, player.id) !== undefined;
    if (!joining && !isSeated()) throw new Refusal(REFUSALS.noSeat);
    const data = await seatDataFor(runner, player.id, services);
    if (runner.stalled || !services.holdsLease()) throw new Refusal(REFUSALS.stalled);
    let denial: Denial | undefined;
    const failure = await runner.enqueue(() => {
      if (!joining && !isSeated()) return REFUSALS.noSeat;
      // No socket is replaced: a player may have a page open while their program plays.
      denial = takeSeat(runner, [], player, { data, http: true });
      if (denial) return undefined;
      lobby.arrive(player.id);
      if (!this.#byPlayer.has(player.id)) this.#attach(player);
      runner.touch();
      return undefined;
    });
    if (runner.stopped) return undefined;
    if (failure !== undefined) throw new Refusal(failure);
    if (denial) throw new ServerError(denial.status, denial.message);
    return this.#byPlayer.get(player.id);
  }

  async #poll(socket: HttpSocket, waitMs: number): Promise<SeatReply> {
    const { runner, services } = this.#room;
    const { clock } = services;
    const ends = clock.now() + waitMs;
    const { polls } = socket.http;
    let last = waitMs === 0;
    for (;;) {
      // One patch releases all of a seat's polls, and each reads the whole view.
      const others = services.scheduler.turn(socket.player.id);
      if (others) {
        // It still counts as listening, and hears of a hang-up.
        const note = (forGood: boolean): void => void (last ||= forGood);
        polls.add(note);
        await others;
        polls.delete(note);
      }
      if (runner.stopped || !socket.turn) return { gone: true };
      const turn = socket.turn();
      if (last || turn.canMove || turn.phase === "over") return { turn };
      last = await new Promise<boolean>((resolve) => {
        const cancel = clock.after(Math.max(0, ends - clock.now()), () => release(true));
        function release(forGood: boolean): void {
          cancel();
          polls.delete(release);
          resolve(forGood);
        }
        polls.add(release);
      });
    }
  }

  #attach(player: Player): void {
    const { sockets, services, runner } = this.#room;
    const socket: HttpSocket = {
      client: {
        sessionId: `http-${newId()}`,
        // Colyseus never encodes for it, so its view must collect no changes.
        state: ClientState.JOINING,
        enqueueRaw() {},
        send(type: string | number, body?: unknown) {
          if (type === "fixed") socket.fixed = body;
        },
      },
      player,
      spectating: false,
      openedAt: services.clock.now(),
      waiting: 0,
      http: { requests: 0, polls: new Set() },
      ...this.#access.quotas.of(player.id, sockets),
      close: () => {
        if (this.#byPlayer.get(player.id) !== socket) return;
        this.#byPlayer.delete(player.id);
        sockets.splice(sockets.indexOf(socket), 1);
        socket.turn = undefined;
        releasePolls(socket);
        runner.refresh();
      },
    };
    this.#byPlayer.set(player.id, socket);
    sockets.push(socket);
    this.#access.shown.greet(socket);
  }

  /** Without a seat, or after the end, nobody needs to count on the player's presence. */
  #isDone({ turn }: HttpSocket): boolean {
    return this.#room.runner.writer.ended || !turn;
  }

  #linger(socket: HttpSocket): void {
    const { runner, services } = this.#room;
    if (this.#byPlayer.get(socket.player.id) !== socket) return;
    const ms = this.#isDone(socket) ? 0 : services.limits.httpAwayMs;
    runner.timers.set(`http ${socket.player.id}`, ms, () => {
      if (socket.http.requests === 0) socket.close(0);
    });
  }
}

/** Has each poll look again, and answer whatever it finds if `forGood`. */
function releasePolls({ http }: HttpSocket, forGood = false): void {
  for (const release of http.polls) release(forGood);
}
