import type { Seat } from "../contract.ts";
import { sameWorld } from "../digest.ts";
import { parse, stringify } from "../pack.ts";
import type { Random } from "../random.ts";
import type { MatchState } from "../state.ts";
import type { FlowDefinition } from "./contract.ts";
import type { FlowRecord } from "./record.ts";
import { adopt, overwrite, replayRound } from "./replay.ts";
import { findUnseen, withoutSealed, type Redraw } from "./unseen.ts";

/** Redrawing costs several copies, so a search draws from a stock of this many rounds. */
const IMAGINED_ROUNDS = 64;

/** Returns a function that gives a copy of the state its own execution, as the seat might imagine it. */
export function flowCopier(
  rules: FlowDefinition,
  state: MatchState,
  seat: Seat,
  redraw?: Redraw,
): (copy: MatchState, random: Random) => void {
  const [record, sealed] = withoutSealed(state.flow!, seat);
  const { world: replayed } = replayRound(rules, state, record);
  const rigged =
    !sameWorld(rules, replayed, state.world) && stringify(rules, state.world, state.legacy);
  // What two executions have in common belongs to the game's module, and must never be changed.
  const constants = new Set(partsOf(replayed).keys());
  const awaitedAgain = sealed.filter((other) => state.seats[other].out === undefined);
  const rounds: FlowRecord[] = [];

  return (copy, random) => {
    redraw ??= atOnce(findUnseen(rules, state, seat, random));
    const isStocked = rounds.length === IMAGINED_ROUNDS;
    const round = isStocked ? random.pick(rounds) : rounds[rounds.push(redraw()) - 1];
    const execution = replayRound(rules, state, round);
    const { world } = execution;
    if (rigged) overwrite(rules, world, parse(rules, rigged) as object);
    keepingParts(world, constants, () => rules.scramble?.(world, seat, random));
    const now = round.inputs.at(-1)?.now ?? round.start.now;
    execution.record.inputs.push({
      type: "scramble",
      world: stringify(rules, world, state.legacy),
      now,
    });
    adopt(copy, execution);
    copy.wait!.seats = [...(copy.wait!.seats as Seat[]), ...awaitedAgain];
  };
}

function atOnce<Result>(steps: Iterator<void, Result>): Result {
  for (;;) {
    const next = steps.next();
    if (next.done) return next.value;
  }
}

type Part = Record<string, unknown>;

/** Every array and plain object inside, parents first, with the place where it is. */
function partsOf(
  parent: object,
  parts = new Map<Part, [parent: Part, key: string]>(),
): Map<Part, [Part, string]> {
  const values = Array.isArray(parent) ? parent : Object.values(parent);
  let keys: string[] | undefined;
  for (let index = 0; index < values.length; index++) {
    const value = values[index] as Part | null;
    if (typeof value !== "object" || value === null || parts.has(value)) continue;
    if (!Array.isArray(value) && Object.getPrototypeOf(value) !== Object.prototype) continue;
    parts.set(value, [parent as Part, (keys ??= Object.keys(parent))[index]]);
    partsOf(value, parts);
  }
  return parts;
}

/**
 * A round may hold a part of the world in a variable: `const hand = world.hands[seat]`. Where
 * `change` puts a new part in its place, the old one takes the new contents and stays.
 */
function keepingParts(world: object, constants: Set<Part>, change: () => void): void {
  const before = partsOf(world);
  change();
  const after = partsOf(world);
  const kept = new Set<object>([world]);
  for (const [old, [parent, key]] of before) {
    const fresh = parent[key] as Part;
    if (!kept.has(parent) || constants.has(old) || Object.isFrozen(old)) continue;
    if (fresh !== old) {
      const isReplaced = after.has(fresh) && !before.has(fresh) && !after.has(old);
      if (!isReplaced || Array.isArray(fresh) !== Array.isArray(old)) continue;
      if (Array.isArray(old)) old.length = 0;
      else for (const each in old) delete old[each];
      parent[key] = Object.assign(old, fresh);
    }
    kept.add(old);
  }
}
