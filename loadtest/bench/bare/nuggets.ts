import { Room, type Client } from "@colyseus/core";
import { schema, StateView, t } from "@colyseus/schema";
import type { MoveKey } from "../../../games/nuggets/rules/grid.ts";
import { KEYS, rules, type Options } from "../../../games/nuggets/rules/rules.ts";
import type { World } from "../../../games/nuggets/rules/world.ts";
import { NuggetsOwn, NuggetsShared } from "../../../games/nuggets/schema.ts";
import { copyInto, matchFor, NO_TIMED_PATCHES } from "./room.ts";

const State = schema(
  { shared: t.ref(NuggetsShared), own: t.map(NuggetsOwn).view() },
  "BareNuggets",
);

/** The game's own rules and schema, with every player's view brought up to date after each key. */
export class NuggetsRoom extends Room<{ state: InstanceType<typeof State> }> {
  override patchRate = NO_TIMED_PATCHES;
  #world!: World;
  #match!: ReturnType<typeof matchFor>;

  override onCreate({ options, seed }: { options: Options; seed: string }): void {
    this.state = new State();
    this.#match = matchFor(this, seed);
    this.#world = rules.setup(options, this.#match);
    this.onMessage("move", (client, { move }: { move: { key: MoveKey } }, context) => {
      if (this.#world.piles.length === 0) return context.reject("The match is over.");
      if (!KEYS.includes(move.key)) return context.reject("That is no key.");
      rules.play(this.#world, client.userData as number, move, this.#match);
      return this.#show();
    });
  }

  override onJoin(client: Client): void {
    const seat = (client.userData = this.#match.seats.length);
    this.#match.seats.push(seat);
    rules.join!(this.#world, seat, this.#match);
    const own = new NuggetsOwn();
    this.state.own.set(String(seat), own);
    this.#show();
    client.view = new StateView();
    client.view.add(own);
    client.view.changes.clear();
  }

  #show(): void {
    const { purses, ...rest } = rules.shared(this.#world);
    copyInto(Object.assign(this.state.shared, rest).purses, purses);
    for (const seat of this.#match.seats) {
      const { seen, gold, places } = rules.own!(this.#world, seat);
      const own = this.state.own.get(String(seat))!;
      while (own.seen.length < seen.length) own.seen.push(seen[own.seen.length]);
      copyInto(own.gold, gold);
      copyInto(own.places, places);
    }
    this.broadcastPatch();
  }
}
