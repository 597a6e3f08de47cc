import type { InputAPI } from "@colyseus/core";
import { InputBudget } from "../match/input-budget.ts";
import type { Showing } from "../match/match.ts";
import { ticksPerPatch } from "../match/ticks.ts";
import { tickMsOf } from "../rules/contract.ts";
import type { Inputs, Lagged, TickRules } from "../rules/contract.ts";
import { clampInput, inputShapeOf } from "../rules/real-time/inputs.ts";
import { maxLagOf } from "../rules/real-time/rewind.ts";
import { HELD, type Held } from "../schema/held.ts";
import { keepStamps, stampPatch } from "./colyseus/stamps.ts";
import { HeldInputs } from "./held-inputs.ts";
import { MatchRoom } from "./match-room.ts";
import { isSocket } from "./socket.ts";

/** A room whose sockets send a stream of inputs, and whose patches say which tick they show. */
export class TickRoom extends MatchRoom {
  #inputs!: InputAPI<object>;
  /** The match's ticks before the one that this room's clock counts from. */
  #base = 0;
  #tickMs!: number;
  #wasHeld = true;
  /** Only where clients run `step` themselves. */
  #others: HeldInputs | undefined;
  readonly #budgets: InputBudget[] = [];

  protected override opened(): void {
    const { match } = this.driver;
    const { rules, schema } = match.game;
    const tickMs = (this.#tickMs = tickMsOf(rules));
    if (rules.predict === "step") this.#others = new HeldInputs();
    // An input whose stamp is 0 has none.
    this.#base = match.machine.state.turns - 1;
    // Clients read the rate from here. The timer that it starts does nothing.
    this.patchRate = ticksPerPatch(match) * tickMs;
    const sanitize = clampInput.bind(undefined, inputShapeOf(rules as TickRules));
    this.#inputs = this.defineInput(schema.input!, {
      tickRate: Math.round(1000 / tickMs),
      sanitize,
    });
    keepStamps(this);
  }

  override show(showing: Showing): void {
    const { machine, nextTickAt } = this.driver.match;
    // What was sent while the match stood still was meant for no tick.
    if (this.#wasHeld)
      for (const { sessionId } of this.clients) this.#inputs.get(sessionId).clear();
    this.#wasHeld = nextTickAt === undefined;
    stampPatch(this, Math.round((machine.state.turns - this.#base) * this.#tickMs));
    if (this.#others) this.#tellOthers(this.#others, showing);
    super.show(showing);
  }

  override gather(ahead: number): Inputs {
    const { match } = this.driver;
    const latest = match.machine.state.turns - this.#base + ahead;
    const inputs: Inputs = {};
    for (const visitor of match.visitors) {
      const { seat } = visitor;
      if (seat === undefined || !isSocket(visitor)) continue;
      const stream = this.#inputs.get(visitor.client.sessionId);
      const budget = (this.#budgets[seat] ??= new InputBudget(this.#tickMs));
      const { take, lapse } = budget.spend(stream.size);
      const taken: Lagged<object>[] = [];
      for (let count = 0; count < take; count++) {
        const input = (stream.next() as { toJSON(): object }).toJSON();
        taken.push({ ...input, lag: lagOf(stream.renderTime, latest, this.#tickMs) });
      }
      stream.take(lapse);
      this.services.meter?.moves(match.game.name, take);
      inputs[seat] = taken;
    }
    return inputs;
  }

  #tellOthers(others: HeldInputs, { sights }: Showing): void {
    const { machine, lastInputs } = this.driver.match;
    others.note(lastInputs, machine.state.turns * this.#tickMs);
    for (const [visitor, { seat }] of sights) {
      if (seat === undefined || !isSocket(visitor)) continue;
      const news = others.newsFor(visitor, seat);
      if (news) visitor.client.send(HELD, [this.#base, news] satisfies Held);
    }
  }
}

/** 0 for a picture of the latest tick. */
function lagOf(renderTime: number, latest: number, tickMs: number): number {
  if (!(renderTime > 0)) return 0;
  return Math.max(0, Math.min(maxLagOf(tickMs), latest - Math.round(renderTime / tickMs)));
}
