import type { InputAPI } from "@colyseus/core";
import { InputBudget } from "../match/input-budget.ts";
import type { Showing } from "../match/match.ts";
import { ticksPerPatch } from "../match/ticks.ts";
import { tickMsOf } from "../rules/contract.ts";
import type { Inputs, Lagged, TickRules } from "../rules/contract.ts";
import { clampInput, inputShapeOf } from "../rules/real-time/inputs.ts";
import { maxLagOf } from "../rules/real-time/rewind.ts";
import { fieldsOf } from "../schema/fields.ts";
import { HELD, type Held } from "../schema/held.ts";
import { unsetInputFields } from "./colyseus/input.ts";
import { announcePatchRate, keepStamps, stampPatch } from "./colyseus/stamps.ts";
import { HeldInputs } from "./held-inputs.ts";
import { MatchRoom } from "./match-room.ts";
import { isSocket } from "./socket.ts";
import type { Ticker } from "./venue.ts";

/** A room whose sockets send a stream of inputs, and whose patches say which tick they show. */
export abstract class TickRoom extends MatchRoom {
  protected override opened(): void {
    const { match } = this.driver;
    const { rules, schema } = match.game;
    const tickMs = tickMsOf(rules);
    announcePatchRate(this, ticksPerPatch(match) * tickMs);
    const tickRate = Math.round(1000 / tickMs);
    const streams = this.defineInput(schema.input!, { tickRate });
    keepStamps(this);
    this.venue.ticker = tickerOf(this, streams);
  }

  override onJoin(...[client, settings]: Parameters<MatchRoom["onJoin"]>): Promise<void> {
    unsetInputFields(client, inputShapeOf(this.driver.match.game.rules as TickRules).optional);
    return super.onJoin(client, settings);
  }
}

function tickerOf(room: TickRoom, streams: InputAPI<object>): Ticker {
  const { driver, services } = room;
  const { match } = driver;
  const { rules, schema, name } = match.game;
  const tickMs = tickMsOf(rules);
  const shape = inputShapeOf(rules as TickRules);
  const fields = fieldsOf(schema.input!).map((field) => field.name);
  /** The match's ticks before the one that this room's clock counts from. A stamp of 0 is none. */
  const base = match.machine.state.turns - 1;
  /** Only where clients run `step` themselves. */
  const others = rules.predict === "step" ? new HeldInputs() : undefined;
  const budgets: InputBudget[] = [];
  let wasHeld = true;

  function tellOthers(held: HeldInputs, { sights }: Showing): void {
    held.note(match.lastInputs, match.machine.state.turns * tickMs);
    for (const [visitor, { seat }] of sights) {
      if (seat === undefined || !isSocket(visitor)) continue;
      const news = held.newsFor(visitor, seat);
      if (news) visitor.client.send(HELD, [base, news] satisfies Held);
    }
  }

  return {
    stamp(showing) {
      // What was sent while the match stood still was meant for no tick.
      if (wasHeld) for (const { sessionId } of room.clients) streams.get(sessionId).clear();
      wasHeld = match.nextTickAt === undefined;
      if (others) tellOthers(others, showing);
      return stampPatch(room, Math.round((match.machine.state.turns - base) * tickMs));
    },

    gather(ahead) {
      const latest = match.machine.state.turns - base + ahead;
      const inputs: Inputs = {};
      let count = 0;
      for (const visitor of match.visitors) {
        const { seat } = visitor;
        if (seat === undefined || !isSocket(visitor)) continue;
        const stream = streams.get(visitor.client.sessionId);
        const { take, lapse } = (budgets[seat] ??= new InputBudget(tickMs)).spend(stream.size);
        const taken: Lagged<object>[] = (inputs[seat] = []);
        while (taken.length < take) {
          const sent = stream.next() as Record<string, unknown>;
          const input: Record<string, unknown> = {};
          for (const field of fields) input[field] = sent[field] ?? undefined;
          clampInput(shape, input);
          input.lag = lagOf(stream.renderTime, latest, tickMs);
          taken.push(input as Lagged<object>);
        }
        if (lapse > 0) stream.take(lapse);
        count += take;
      }
      services.meter?.moves(name, count);
      return inputs;
    },
  };
}

/** 0 for a picture of the latest tick. */
function lagOf(renderTime: number, latest: number, tickMs: number): number {
  if (!(renderTime > 0)) return 0;
  return Math.max(0, Math.min(maxLagOf(tickMs), latest - Math.round(renderTime / tickMs)));
}
