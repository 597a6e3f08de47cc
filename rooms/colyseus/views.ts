import { ClientState, type Client } from "@colyseus/core";
import { StateView, type ChangeTree, type MapSchema, type Schema } from "@colyseus/schema";
import type { Showing } from "../../match/match.ts";
import type { Seat, View } from "../../rules/contract.ts";
import type { Viewer } from "../../rules/state.ts";
import { SPECTATOR_KEY, type Envelope } from "../../schema/envelope.ts";
import { Mirror } from "../../schema/mirror.ts";
import { readViewAsSent } from "../../schema/read.ts";
import type { Game } from "../game.ts";
import { isSocket } from "../socket.ts";
import { PrivateIds } from "./private-ids.ts";

type State = Envelope & { shared: Schema; own: MapSchema<Schema> };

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

  /** Once for each patch. Throws a `Misfit`. */
  update({ open, sights }: Showing): void {
    const { rules, schema } = this.#game;
    if (schema.own) {
      for (const [visitor] of sights)
        if (isSocket(visitor)) visitor.client.view ??= emptyView(this.#state);
    }
    if (!open.view) return;
    this.#shared.update(open.view.shared, "shared");
    this.#state.started = true;
    if (!schema.own) return;

    // Made for all, connected or not, so that no public id depends on who is here.
    if (rules.spectator) this.#spectator ??= this.#makeOwn(SPECTATOR_KEY);
    while (rules.own && this.#owns.length < this.#state.seats.length) {
      this.#owns.push(this.#makeOwn(String(this.#owns.length)));
    }

    /** The objects that this patch has added to each private view that is up to date. */
    const made = new Map<Mirror, ChangeTree[]>();
    for (const [visitor, { eyes, view }] of sights) {
      const mirror = this.#mirrorOf(eyes);
      if (!mirror) continue;
      if (!made.has(mirror)) {
        const ids = (this.#ids ??= new PrivateIds(this.#state));
        made.set(
          mirror,
          ids.as(eyes as Seat | "spectator", () => mirror.update(view!.own, "own")),
        );
      }
      if (isSocket(visitor)) reveal(visitor.client, mirror.target, made.get(mirror)!);
    }
  }

  /** Throws what `update` would, and changes nothing. */
  check({ open, sights }: Showing): void {
    const { shared, own } = this.#game.schema;
    if (!open.view) return;
    new Mirror(new shared()).update(open.view.shared, "shared");
    for (const [, { eyes, view }] of sights) {
      if (this.#mirrorOf(eyes)) new Mirror(new own!()).update(view!.own, "own");
    }
  }

  /** What the state holds for these eyes. Undefined before the start. */
  read(eyes: Viewer): Pick<View, "shared" | "own"> | undefined {
    if (!this.#state.started) return undefined;
    return {
      shared: readViewAsSent(this.#state.shared),
      own: readViewAsSent(this.#mirrorOf(eyes)?.target),
    };
  }

  #mirrorOf(eyes: Viewer): Mirror | undefined {
    return eyes === "public"
      ? undefined
      : eyes === "spectator"
        ? this.#spectator
        : this.#owns[eyes];
  }

  #makeOwn(key: string): Mirror {
    const { own, appendOnly } = this.#game.schema;
    const mirror = new Mirror(new own!(), appendOnly);
    this.#state.own.set(key, mirror.target);
    return mirror;
  }
}

function reveal(client: Client, own: Schema, made: ChangeTree[]): void {
  const view = client.view!;
  if (view.has(own)) {
    // Colyseus shows a view's new objects by itself, but not the lists of primitives in them.
    for (const tree of made) view.markVisible(tree);
    return;
  }
  view.add(own);
  // Its full state is still to come, and would be followed by these changes a second time.
  if (client.state !== ClientState.JOINED) view.changes.clear();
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
