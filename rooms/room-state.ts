import type { Match, Showing } from "../match/match.ts";
import type { Sight } from "../match/sight.ts";
import type { View } from "../rules/contract.ts";
import { throughJson } from "../rules/data.ts";
import { stepsFor } from "../rules/log.ts";
import { declaredIn } from "../schema/fields.ts";
import type { Viewer } from "../rules/state.ts";
import { banksIn, matchSchema, type Envelope } from "../schema/envelope.ts";
import { ASIDE } from "../schema/protocol.ts";
import { readView } from "../schema/read.ts";
import { Views } from "./colyseus/views.ts";
import type { Game } from "./game.ts";
import type { Inspection } from "./services.ts";
import { isSocket, type Socket } from "./socket.ts";
import { EnvelopeWriter, takeAside } from "./telling.ts";

const stateClasses = new WeakMap<Game, new () => Envelope>();

/** Keeps a room's Colyseus state, and what its sockets are told beside it, equal to the sights. */
export class RoomState {
  readonly state: Envelope;

  readonly #match: Match;
  readonly #views: Views;
  readonly #envelope: EnvelopeWriter;
  /** The part of the views that each socket is sent once. */
  #fixed: unknown;

  constructor(match: Match) {
    const { game } = match;
    this.#match = match;
    if (!stateClasses.has(game)) {
      stateClasses.set(game, matchSchema(game.schema.shared, game.schema.own));
    }
    this.state = new (stateClasses.get(game)!)();
    this.#envelope = new EnvelopeWriter(match, this.state);
    this.#views = new Views(game, this.state);
  }

  /** Once for each patch. Throws a `Misfit`, but only after all else is up to date. */
  update(showing: Showing, notice: string): void {
    const { open, sights } = showing;
    this.#envelope.update(showing, notice);
    this.#fixed ??= throughJson(open.view?.fixed);
    for (const [visitor, sight] of sights)
      if (isSocket(visitor)) this.#tell(visitor, sight, showing);
    this.#views.update(showing);
  }

  /** Throws what `update` would. */
  check(showing: Showing): void {
    this.#views.check(showing);
  }

  /** Just what a socket with these eyes has been sent. */
  viewAsSent(eyes: Viewer): View | undefined {
    const view = this.#views.read(eyes);
    return view && { ...view, fixed: this.#fixed };
  }

  banks(msLeft: number | undefined): number[] | undefined {
    return banksIn(this.state, msLeft);
  }

  inspect(now: number): Inspection {
    const { shared } = this.state as Envelope & { shared: object };
    const all = { ...this.state.toJSON(), shared: readView(shared) };
    const { own: _secrets, ...open } = all as typeof all & { own: unknown };
    return {
      clients: this.#match.visitors.map((visitor) => ({
        sessionId: isSocket(visitor) ? visitor.client.sessionId : `http-${visitor.player.id}`,
        player: visitor.player.id,
        name: visitor.player.name,
        spectating: visitor.spectating,
        elapsedTime: isSocket(visitor) ? Math.round(now - visitor.openedAt) : 0,
      })),
      state: open,
    };
  }

  /**
   * Tells a socket the rest of its sight, if that has changed. These are messages, since one filtered
   * field in the state would have every game's patches encoded once for each client.
   */
  #tell(socket: Socket, sight: Sight, { open, shown }: Showing): void {
    if (this.#fixed !== undefined && !socket.hasFixed) socket.client.send("fixed", this.#fixed);
    socket.hasFixed = this.#fixed !== undefined;
    const last = shown.length > 0 ? this.#views.read(sight.eyes) : undefined;
    const { schema } = this.#match.game;
    const steps = last && stepsFor(shown, sight.eyes, last, (view) => declaredIn(schema, view));
    const aside = takeAside(socket, sight, open, steps);
    if (aside) socket.client.send(ASIDE, aside);
  }
}
