import { ServerError } from "@colyseus/core";
import { endsAt } from "../match/deadline.ts";
import type { Driver } from "../match/driver.ts";
import { timeOf, type Player, type Visitor } from "../match/match.ts";
import type { Quota, Quotas } from "../match/rate-limit.ts";
import type { Sight } from "../rules/sight.ts";
import { copyOf, throughJson } from "../rules/data.ts";
import type { Step } from "../rules/journal.ts";
import { seatOf } from "../rules/state.ts";
import { REFUSALS, refused } from "../rules/text/refusals.ts";
import type { Turn } from "../schema/api.ts";
import { replyTo } from "./ask.ts";
import type { RoomState } from "./room-state.ts";
import { letIn } from "./seating.ts";
import type { RoomServices, SeatReply, SeatRequest } from "./services.ts";
import { joinStatusOf } from "../match/telling.ts";

interface HttpSeat extends Visitor, Quota {
  readonly http: NonNullable<Visitor["http"]>;
  /** Each has a long poll look again, and answer whatever it finds if `forGood`. */
  readonly polls: Set<(forGood: boolean) => void>;
  /** As it was last shown, even while a later batch awaits its commit. */
  turn?: () => Turn;
  /** The actions out of turn that it has been told of, in JSON. Others end a long poll. */
  offered?: string;
}

interface Room {
  readonly services: RoomServices;
  readonly driver: Driver;
  readonly quotas: Quotas;
  readonly shown: RoomState;
}

/** The seats that programs hold over HTTP. Each is a visitor that stays between its requests. */
export class HttpSeats {
  readonly #room: Room;
  readonly #byPlayer = new Map<string, HttpSeat>();

  constructor(room: Room) {
    this.#room = room;
  }

  /** Seats that were taken over HTTP are here from the moment that their room opens, unless they lapsed while it slept. */
  restore(firstSteps: readonly Step[]): Visitor[] {
    const { match } = this.#room.driver;
    const { phase, seats } = match.machine.state;
    const hasLapsed = (id: string): boolean =>
      (match.awaySince.get(id) ?? Infinity) <= timeOf(match);
    const held =
      phase === "over" ? [] : seats.filter(({ player, out }) => !out && !hasLapsed(player));
    const all = [...held, ...firstSteps.filter((step) => step.type === "join")];
    return all
      .filter(({ http }) => http)
      .map(({ player, name }) => this.#seatOf({ id: player, name }));
  }

  /** Never rejects, since an error would lose its status on the way to another process. */
  async answer(request: SeatRequest): Promise<SeatReply> {
    const { driver, services } = this.#room;
    if (driver.stopped || driver.match.closing) return { gone: true };
    if (driver.match.isRealTime) return { refusal: REFUSALS.needsSocket };
    try {
      return await this.#serve(request);
    } catch (error) {
      if (error instanceof ServerError)
        return { refusal: refused(error.message), status: error.code };
      services.log.error(
        { match: driver.match.record.id, err: error },
        `the ${request.type} request failed`,
      );
      return { refusal: REFUSALS.serverFailed };
    }
  }

  /** Call it once the room's state holds the sight. */
  show(visitor: Visitor, sight: Sight): void {
    const seat = visitor as HttpSeat;
    seat.turn = sight.seat === undefined ? undefined : this.#turnOf(sight);
    release(seat);
  }

  dismiss(visitor: Visitor): void {
    const seat = visitor as HttpSeat;
    if (this.#byPlayer.get(seat.player.id) === seat) this.#byPlayer.delete(seat.player.id);
    seat.turn = undefined;
    release(seat);
  }

  /** The room has stopped. */
  stop(): void {
    for (const seat of this.#byPlayer.values()) release(seat);
  }

  #turnOf({ seat, eyes, view, wait, moves = [], canMove = false }: Sight): () => Turn {
    const { driver, services, shown } = this.#room;
    const { match } = driver;
    const { phase, outcome, seats } = match.machine.state;
    const { question, actions, log } = view ?? {};
    // They may share objects with the world, which moves on.
    const listed = copyOf(moves);
    const asked = throughJson({ question, actions, log });
    const { out } = seats[seat!];
    const { number } = wait;
    const ends = endsAt(match);
    return () => {
      const msLeft =
        ends === undefined ? undefined : Math.max(0, Math.round(ends - services.clock.now()));
      const sent = shown.viewAsSent(eyes);
      return {
        phase,
        seat: seat!,
        out,
        canMove,
        wait: number,
        view: sent && Object.assign(sent, asked),
        moves: listed,
        msLeft,
        banks: shown.banks(msLeft),
        outcome: outcome as Turn["outcome"],
      };
    };
  }

  async #serve({ type, player, body, waitMs = 0 }: SeatRequest): Promise<SeatReply> {
    const { driver, services } = this.#room;
    if (type === "hangUp") {
      const known = this.#byPlayer.get(player.id);
      if (known) release(known, true);
      return {};
    }
    const isSeated = seatOf(driver.match.machine.state, player.id) !== undefined;
    if (type !== "join" && !isSeated) return { refusal: REFUSALS.noSeat };
    const seat = this.#seatOf(player);
    if (!seat.messages.take()) return { refusal: REFUSALS.tooFast };
    seat.http.requests++;
    driver.notify({ type: "attend" });
    try {
      const refusal = seat.turn
        ? undefined
        : await letIn(services, driver, seat, { returning: type !== "join" });
      if (driver.stopped) return { gone: true };
      if (refusal)
        return { refusal, status: refusal === REFUSALS.noSeat ? undefined : joinStatusOf(refusal) };
      if (type === "turn" || type === "join") return await this.#poll(seat, waitMs);
      const reply = await replyTo(this.#room, seat, type, body);
      if (reply.refusal) services.meter?.refusal(driver.match.game.name);
      return reply.refusal ? { refusal: reply.refusal } : {};
    } finally {
      seat.http.idleSince = services.clock.now();
      if (--seat.http.requests === 0 && !seat.turn) this.dismiss(seat);
      driver.notify({ type: "attend" });
    }
  }

  async #poll(seat: HttpSeat, waitMs: number): Promise<SeatReply> {
    const { driver, services } = this.#room;
    const { clock, scheduler } = services;
    let isLast = waitMs === 0;
    let resume: (() => void) | undefined;
    function wake(forGood: boolean): void {
      isLast ||= forGood;
      resume?.();
    }
    const cancel = isLast ? undefined : clock.after(waitMs, () => wake(true));
    if (cancel) seat.http.polls = seat.polls.add(wake).size;
    try {
      for (;;) {
        // One showing releases all of a seat's polls, and each reads the whole view.
        const others = scheduler.turn(seat.player.id);
        if (others) await others;
        if (driver.stopped || !seat.turn) return { gone: true };
        const turn = seat.turn();
        const offered = turn.canMove ? undefined : JSON.stringify(turn.view?.actions);
        const isNews = offered !== undefined && offered !== seat.offered;
        seat.offered = offered;
        if (isLast || turn.canMove || isNews || turn.phase === "over") {
          if (turn.canMove) driver.notify({ type: "turnGiven", seat: turn.seat, wait: turn.wait });
          return { turn, isNews };
        }
        await new Promise<void>((resolve) => (resume = resolve));
      }
    } finally {
      cancel?.();
      seat.polls.delete(wake);
      seat.http.polls = seat.polls.size;
    }
  }

  #seatOf(player: Player): HttpSeat {
    const { services, driver, quotas } = this.#room;
    const seat = this.#byPlayer.get(player.id) ?? {
      player: { ...player },
      spectating: false,
      needsMoves: true,
      http: { requests: 0, polls: 0, idleSince: services.clock.now() },
      polls: new Set(),
      ...quotas.of(player.id, driver.match.visitors),
    };
    this.#byPlayer.set(player.id, seat);
    return seat;
  }
}

function release({ polls }: HttpSeat, forGood = false): void {
  for (const wake of polls) wake(forGood);
}
