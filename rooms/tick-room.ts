import type { InputAPI } from "@colyseus/core";
import { TICK_MS, TICKS_PER_SECOND } from "../rules/contract.ts";
import type { Inputs, Lagged, Seat, TickRules } from "../rules/contract.ts";
import { inputShapeOf } from "../rules/real-time/inputs.ts";
import { MAX_LAG_TICKS } from "../rules/real-time/rewind.ts";
import { useMonotonicClock } from "./colyseus/patches.ts";
import { keepStamps, stampPatch } from "./colyseus/stamps.ts";
import { MatchRoom } from "./match-room.ts";
import { InputBudget } from "../match/input-budget.ts";
import type { Socket } from "./socket.ts";

const DEFAULT_PATCHES_PER_SECOND = 15;
/** As many as Colyseus catches up by. A match that is further behind slows down. */
const MAX_STEPS_OWED = 5;

/** A room that gives its runner the sockets' inputs in fixed steps, and patches at a fixed rate. */
export class TickRoom extends MatchRoom {
  #inputs!: InputAPI<object>;
  #ticking = false;
  #ticksPerPatch = 1;
  #ticksSincePatch = 0;
  /** The room's clock when the ticking began, and the steps since. */
  #startedAt = 0;
  #steps = 0;
  /** Steps that are due, and wait for their turn on the thread. */
  #owed = 0;
  readonly #budgets: InputBudget[] = [];

  protected override opened(): void {
    const { rules, schema, patchesPerSecond = DEFAULT_PATCHES_PER_SECOND } = this.runner.game;
    this.#ticksPerPatch = Math.max(1, Math.round(TICKS_PER_SECOND / patchesPerSecond));
    // Clients read the rate from here. The timer that it starts does nothing.
    this.patchRate = this.#ticksPerPatch * TICK_MS;
    const sanitize = inputShapeOf(rules as TickRules).clamp;
    this.#inputs = this.defineInput(schema.input!, { tickRate: TICKS_PER_SECOND, sanitize });
    keepStamps(this);
  }

  protected override show(seatsChanged: boolean): void {
    const playing = this.runner.machine.state.phase === "playing";
    if (playing && !this.#ticking) this.#startTicking();
    if (!playing && this.#ticking) this.setTimestep(undefined);
    this.#ticking = playing;
    if (playing) stampPatch(this, Math.round(this.#startedAt + this.#steps * TICK_MS));
    super.show(seatsChanged);
  }

  #startTicking(): void {
    useMonotonicClock(this, () => Math.round(this.services.clock.now()));
    this.#startedAt = this.clock.elapsedTime;
    this.setFixedTimestep(() => {
      if (this.#owed < MAX_STEPS_OWED && ++this.#owed === 1) void this.#takeOwedSteps();
    }, TICKS_PER_SECOND);
  }

  async #takeOwedSteps(): Promise<void> {
    for (; this.#owed > 0; this.#owed--) {
      const turn = this.runner.turn();
      if (turn) await turn;
      this.#step();
    }
  }

  #step(): void {
    const { runner } = this;
    if (runner.machine.state.phase !== "playing" || runner.stopped) return;
    if (!runner.tick(this.#gatherInputs)) {
      for (const { client } of this.sockets) this.#inputs.get(client.sessionId).clear();
    }
    this.#steps++;
    const playing = runner.machine.state.phase === "playing";
    if (!playing || ++this.#ticksSincePatch < this.#ticksPerPatch) return;
    this.#ticksSincePatch = 0;
    runner.show();
  }

  readonly #gatherInputs = (): Inputs => {
    const { seats } = this.runner.machine.state;
    const inputs: Inputs = {};
    for (const socket of this.sockets) {
      const { seat } = socket;
      const taken = seat === undefined ? [] : this.#takeInputs(socket, seat);
      if (taken.length > 0 && seats[seat!].out === undefined) inputs[seat!] = taken;
    }
    return inputs;
  };

  #takeInputs({ client }: Socket, seat: Seat): Lagged<object>[] {
    const stream = this.#inputs.get(client.sessionId);
    const shape = (this.runner.game.rules as TickRules).input;
    const taken: Lagged<object>[] = [];
    const { take, lapse } = (this.#budgets[seat] ??= new InputBudget()).spend(stream.size);
    for (let count = 0; count < take; count++) {
      const parsed = shape.safeParse((stream.next() as { toJSON(): unknown }).toJSON());
      if (parsed.success) taken.push({ ...parsed.data, lag: this.#lagOf(stream.renderTime) });
    }
    stream.take(lapse);
    this.services.meter?.moves(this.runner.game.name, taken.length);
    return taken;
  }

  /** 0 for a picture of the latest step. */
  #lagOf(renderTime: number): number {
    if (!(renderTime > 0)) return 0;
    const ticks = this.#steps - Math.round((renderTime - this.#startedAt) / TICK_MS);
    return Math.max(0, Math.min(MAX_LAG_TICKS, ticks));
  }
}
