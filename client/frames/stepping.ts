// For `predict: "step"`: the client runs the rules' own `step` on a copy of the world.
import { acting } from "../../rules/ambient.ts";
import type { Inputs, Match, Seat, TickRules, View } from "../../rules/contract.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { pack, unpack } from "../../rules/pack.ts";

/** What the server has said of the play around the latest view. */
interface Surroundings {
  readonly seat: Seat;
  readonly seats: readonly { name: string; out: string }[];
  /** How many ticks the match has had. */
  readonly ticks: number;
  readonly tickMs: number;
  /** The last input of each other seat that is sending any. */
  readonly held: Readonly<Record<Seat, object | undefined>>;
}

/** Gives the function that leads from a view to the one after a tick for each of the seat's inputs. */
export function stepping(
  rules: TickRules,
  surroundings: () => Surroundings,
): (from: View, inputs: object[]) => View {
  /** For each view made here: its tick, its seats, and whether `step` has ended the match. */
  const made = new WeakMap<View, { tick: number; seats: readonly Seat[]; isOver: boolean }>();

  return (from, inputs) => {
    const { seat, seats: roster, ticks, tickMs, held } = surroundings();
    const present = roster.flatMap(({ out }, each) => (out ? [] : each));
    const at = { ...(made.get(from) ?? { tick: ticks, seats: present, isOver: false }) };
    const world = unpack(rules, pack(rules, from.shared));
    for (const input of inputs) {
      if (at.isOver) break;
      const now = ++at.tick * tickMs;
      const leavers: Seat[] = [];
      // The match's generator is secret, so a draw is a guess, and the same each time it is made.
      const random = seededRandom("prediction", at.tick);
      const match: Match = {
        get seats() {
          return at.seats;
        },
        random,
        now,
        name: (each) => `\u2068${roster[each].name}\u2069`,
        seatData: () => undefined,
        after: (each) => at.seats.find((other) => other > each) ?? at.seats[0] ?? each,
        out(each) {
          if (at.seats.includes(each)) leavers.push(each);
          at.seats = at.seats.filter((other) => other !== each);
        },
        emit() {},
        log() {},
        show() {},
        endWait() {},
        keepWaiting() {},
      };
      const given: Inputs = {};
      for (const each of at.seats) {
        const last = each === seat ? input : held[each];
        if (last) given[each] = [{ ...last, lag: 0 }];
      }
      acting({ now, legacy: false, seed: "" }, random, () => {
        at.isOver = Boolean(rules.step(world, given, match));
        if (!at.isOver) for (const each of leavers) rules.leave?.(world, each, match);
      });
    }
    const view = { ...from, shared: world };
    made.set(view, at);
    return view;
  };
}
