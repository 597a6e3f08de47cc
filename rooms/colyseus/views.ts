import { ClientState } from "@colyseus/core";
import { StateView, type ChangeTree, type MapSchema, type Schema } from "@colyseus/schema";
import type { Seat } from "../../rules/contract.ts";
import type { Machine } from "../../rules/machine.ts";
import { ownOf } from "../../rules/state.ts";
import { SPECTATOR_KEY, type Envelope } from "../../schema/envelope.ts";
import type { Game } from "../game.ts";
import { Mirror } from "../../schema/mirror.ts";
import { PrivateIds } from "./private-ids.ts";
import type { Socket } from "../socket.ts";

type State = Envelope & { shared: Schema; own: MapSchema<Schema> };
type Reader = Pick<Socket, "client" | "seat" | "spectating" | "watchesOn">;
/** The objects that this patch has added to each private view that is up to date. */
type Made = Map<Mirror, ChangeTree[]>;

/** Puts a game's views into the state, and decides which socket gets which. */
export class Views {
  readonly #game: Game;
  readonly #state: State;
  readonly #shared: Mirror;
  readonly #owns: Mirror[] = [];
  #spectator: Mirror | undefined;
  #ids: PrivateIds | undefined;

  constructor(game: Game, state: Envelope) {
    this.#game = game;
    this.#state = state as State;
    this.#shared = new Mirror(this.#state.shared, game.schema.appendOnly);
  }

  /** Once for each patch. Throws what the game's code throws, or a `Misfit`. */
  update(machine: Machine, readers: readonly Reader[]): void {
    const { rules, state } = machine;
    if (this.#game.schema.own) {
      for (const { client } of readers) client.view ??= emptyView(this.#state);
    }
    const { world } = state;
    if (world === undefined) return;
    this.#shared.update(rules.shared(world), "shared");
    this.#state.started = true;
    if (!this.#game.schema.own) return;

    // Made for all, connected or not, so that no public id depends on who is here.
    if (rules.spectator) this.#spectator ??= this.#makeOwn(SPECTATOR_KEY);
    while (rules.own && this.#owns.length < state.seats.length) {
      this.#owns.push(this.#makeOwn(String(this.#owns.length)));
    }

    const made: Made = new Map();
    for (const { client, seat, spectating, watchesOn } of readers) {
      if (!spectating && seat !== undefined) this.#show(client, seat, machine, made);
      if (spectating || watchesOn) this.#show(client, "spectator", machine, made);
    }
  }

  #show(
    client: Reader["client"],
    viewer: Seat | "spectator",
    { rules, state }: Machine,
    made: Made,
  ): void {
    const mirror = viewer === "spectator" ? this.#spectator : this.#owns[viewer];
    if (!mirror) return;
    if (!made.has(mirror)) {
      const update = (): void => mirror.update(ownOf(rules, state.world, viewer), "own");
      made.set(mirror, (this.#ids ??= new PrivateIds(this.#state)).as(viewer, update));
    }
    const view = client.view!;
    if (view.has(mirror.target)) {
      // Colyseus shows a view's new objects by itself, but not the lists of primitives in them.
      for (const tree of made.get(mirror)!) view.markVisible(tree);
      return;
    }
    view.add(mirror.target);
    // Its full state is still to come, and would be followed by these changes a second time.
    if (client.state !== ClientState.JOINED) view.changes.clear();
  }

  #makeOwn(key: string): Mirror {
    const { own, appendOnly } = this.#game.schema;
    const mirror = new Mirror(new own!(), appendOnly);
    this.#state.own.set(key, mirror.target);
    return mirror;
  }
}

/**
 * A client is sent `own`, if only as an empty map, once its view has something of the state. That
 * must be a public part: adding the state or the map itself would show every seat's view.
 */
function emptyView(state: State): StateView {
  const view = new StateView();
  view.add(state.outcome);
  view.changes.clear();
  return view;
}
