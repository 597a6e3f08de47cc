import { ClientState, type Client } from "@colyseus/core";
import type { Match, Showing } from "../match/match.ts";
import { NO_TAKEBACK } from "../rules/undo/undo.ts";
import type { Sight } from "../rules/sight.ts";
import type { View } from "../rules/contract.ts";
import { throughJson } from "../rules/data.ts";
import { stepsFor } from "../rules/log.ts";
import { declaredIn } from "../schema/fields.ts";
import type { Viewer } from "../rules/state.ts";
import { banksIn, type EnvelopeData } from "../schema/envelope.ts";
import { ASIDE } from "../schema/protocol.ts";
import { PatchSerializer } from "./colyseus/serializer.ts";
import { sendWide } from "./colyseus/wide.ts";
import type { Inspection } from "./services.ts";
import { isSocket, type Socket } from "./socket.ts";
import { EnvelopeWriter, takeAside } from "../match/telling.ts";
import { Patches } from "./wire/patches.ts";

/** Keeps a room's Colyseus state, and what its sockets are told beside it, equal to the sights. */
export class RoomState {
  readonly state: EnvelopeData;
  readonly serializer: PatchSerializer;

  readonly #match: Match;
  readonly #patches: Patches;
  readonly #envelope: EnvelopeWriter;
  /** The part of the views that each socket is sent once. */
  #fixed: unknown;
  /** Those of the last showing. */
  #clients: Client[] = [];

  constructor(match: Match) {
    this.#match = match;
    this.#envelope = new EnvelopeWriter(match);
    this.state = this.#envelope.state;
    this.#patches = new Patches(match.game, this.state);
    this.serializer = new PatchSerializer(this.#patches);
  }

  /** Once for each patch. Throws a `Misfit`, but only after all else is up to date. */
  update(showing: Showing, notice: string): void {
    const { open, sights } = showing;
    this.#envelope.update(showing, notice);
    if (showing.seatsChanged) {
      this.#clients = sights.flatMap(([visitor]) => (isSocket(visitor) ? visitor.client : []));
    }
    this.#fixed ??= throughJson(open.view?.fixed);
    for (const [visitor, sight] of sights) {
      if (!isSocket(visitor)) continue;
      this.serializer.reveal(visitor.client, sight);
      this.#tell(visitor, sight, showing);
    }
    this.#patches.update(showing);
  }

  /** Sends each client what has changed for it. In real time a patch carries the match's time. */
  patch(stamp?: number): void {
    const timing = stamp === undefined ? undefined : { sNow: stamp };
    this.serializer.applyPatches(this.#clients, this.state, timing);
  }

  stall(): void {
    this.state.stalled = true;
  }

  /** Throws what `update` would. */
  check(showing: Showing): void {
    this.#patches.check(showing);
  }

  isNearLimit(): boolean {
    return this.#patches.isNearLimit();
  }

  /** Just what a socket with these eyes has been sent. */
  viewAsSent(eyes: Viewer): View | undefined {
    if (!this.state.started) return undefined;
    const { shared, own } = this.#patches.read(eyes);
    return { shared, own, fixed: this.#fixed };
  }

  banks(msLeft: number | undefined): number[] | undefined {
    return banksIn(this.state, msLeft);
  }

  inspect(now: number): Inspection {
    const { shared } = this.#patches.read("public");
    return {
      clients: this.#match.visitors.map((visitor) => ({
        sessionId: isSocket(visitor) ? visitor.client.sessionId : `http-${visitor.player.id}`,
        player: visitor.player.id,
        name: visitor.player.name,
        spectating: visitor.spectating,
        elapsedTime: isSocket(visitor) ? Math.round(now - visitor.openedAt) : 0,
      })),
      state: throughJson({ ...this.state, shared }),
    };
  }

  /** Tells a socket the rest of its sight, if that has changed. */
  #tell(socket: Socket, sight: Sight, { open, shown }: Showing): void {
    const { client } = socket;
    if (this.#fixed !== undefined && !socket.hasFixed)
      sendWide(this.#fixed, (body) => client.send("fixed", body));
    socket.hasFixed = this.#fixed !== undefined;
    // A socket that has yet to get its full state starts from where the steps end.
    const hasSteps = shown.length > 0 && client.state === ClientState.JOINED;
    const last = hasSteps ? this.#patches.read(sight.eyes) : undefined;
    const { schema } = this.#match.game;
    const steps = last && stepsFor(shown, sight.eyes, last, (view) => declaredIn(schema, view));
    // Whether it can undo is in the state.
    const rest = sight.takeback.undo ? { ...sight, takeback: NO_TAKEBACK } : sight;
    const aside = takeAside(socket, rest, open, steps);
    if (aside) sendWide(aside, (body) => client.send(ASIDE, body));
    if (aside?.steps) this.serializer.promisePatch(client);
  }
}
