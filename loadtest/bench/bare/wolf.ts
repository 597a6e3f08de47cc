import { Room, type Client } from "@colyseus/core";
import { TICKS_PER_SECOND, type Inputs } from "../../../rules/contract.ts";
import { options } from "../../../games/wolf/rules/options.ts";
import { rules } from "../../../games/wolf/rules/rules.ts";
import type { Input, World } from "../../../games/wolf/rules/world.ts";
import { WolfInput, WolfPlayer, WolfShared } from "../../../games/wolf/schema.ts";
import { copyInto, matchFor } from "./room.ts";

export interface WolfSettings {
  options: object;
  seed: string;
  /** Roomwright takes its rate from the game, and ignores this. */
  patchesPerSecond: number;
}

/** The game's own simulation and packed schema, on Colyseus's fixed step and input stream. */
export class WolfRoom extends Room<{ state: InstanceType<typeof WolfShared> }> {
  #world!: World;
  #match!: ReturnType<typeof matchFor>;

  override onCreate(settings: WolfSettings): void {
    this.state = new WolfShared();
    this.patchRate = 1000 / settings.patchesPerSecond;
    this.#match = matchFor(this, settings.seed);
    this.#world = rules.setup(options.parse(settings.options), this.#match);
    const streams = this.defineInput(WolfInput, { tickRate: TICKS_PER_SECOND });
    const ticksPerPatch = TICKS_PER_SECOND / settings.patchesPerSecond;
    this.setFixedTimestep(() => {
      const inputs: Inputs<Input> = {};
      for (const client of this.clients) {
        const taken = [];
        for (const { forward, strafe, turn, fire } of streams.get(client.sessionId)) {
          taken.push({ forward, strafe, turn, fire, lag: 0 });
        }
        inputs[client.userData as number] = taken;
      }
      rules.step(this.#world, inputs, this.#match);
      if (this.#world.tick % ticksPerPatch === 0) this.#show();
    }, TICKS_PER_SECOND);
  }

  override onJoin(client: Client): void {
    const seat = (client.userData = this.#match.seats.length);
    this.#match.seats.push(seat);
    rules.join!(this.#world, seat, this.#match);
    this.state.players.set(String(seat), new WolfPlayer());
  }

  /** Patches follow the ticks and not their own timer, so that both servers send as many. */
  override broadcastPatch(): boolean {
    return false;
  }

  #show(): void {
    const { players, enemies, ...rest } = rules.shared(this.#world);
    copyInto(Object.assign(this.state, rest).enemies, enemies);
    for (const [seat, { shot, ...player }] of Object.entries(players)) {
      Object.assign(Object.assign(this.state.players.get(seat)!, player).shot, shot);
    }
    super.broadcastPatch();
  }
}
