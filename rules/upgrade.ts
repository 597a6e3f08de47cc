// Moving a running match onto the rules of a later build.
import { aside } from "./ambient.ts";
import { isArena, isRealTime, tickMsOf, type Rules } from "./contract.ts";
import { sameData } from "./data.ts";
import { isFlow } from "./flow/contract.ts";
import { hashOf } from "./digest.ts";
import type { Entry, Header } from "./journal.ts";
import { settled } from "./mistakes.ts";
import { seatRange } from "./options.ts";
import { parse, stringify } from "./pack.ts";
import { countIn, viewOf, type MatchState } from "./state.ts";
import { messageOf } from "./text/refusal.ts";
import { refused, type Refused } from "./text/refusals.ts";

/** The rules of each build that a journal names, by the build's id. */
export type Builds = ReadonlyMap<string, Rules>;

/** The rules of one match, as it moves from build to build. */
export class Upgrades {
  /** Those that it began with. */
  readonly first: Rules;
  builds: Builds | undefined;
  /** Why it did not move onto a build between two rounds, until somebody takes that to the log. */
  failed: { build: string; message: string } | undefined;

  readonly #header: Header;

  constructor(first: Rules, header: Header, builds: Builds | undefined) {
    this.first = first;
    this.builds = builds;
    this.#header = header;
  }

  rulesOf({ upgraded }: MatchState): Rules {
    return upgraded?.to === undefined ? this.first : this.#rulesIn(upgraded.to);
  }

  /** Takes an `upgrade` entry, or says why not and changes nothing. */
  take(state: MatchState, build: string): Refused | undefined {
    const { to, pending = [] } = state.upgraded ?? {};
    try {
      if (state.flow) {
        expectSameKind(this.rulesOf(state), this.#rulesIn(build));
        state.upgraded = { to, pending: [...pending, build] };
      } else {
        state.world = this.#worldOn(build, state);
        state.upgraded = { to: build };
      }
      return undefined;
    } catch (error) {
      return refused(messageOf(error));
    }
  }

  /** Between a flow's rounds. The caller puts the new world in its place. */
  takePending(state: MatchState): { rules: Rules; world: unknown } | undefined {
    const { to, pending } = state.upgraded ?? {};
    if (!pending) return undefined;
    const moved = { ...state, upgraded: { to } };
    for (const build of pending) {
      this.#rulesIn(build);
      try {
        Object.assign(moved, { world: this.#worldOn(build, moved), upgraded: { to: build } });
      } catch (error) {
        this.failed = { build, message: messageOf(error) };
      }
    }
    state.upgraded = moved.upgraded;
    return moved.world === state.world
      ? undefined
      : { rules: this.rulesOf(moved), world: moved.world };
  }

  /** A copy of the world as the build's rules want it. Throws if their `upgrade` is not to be trusted. */
  #worldOn(build: string, state: MatchState): unknown {
    const [from, to] = [this.rulesOf(state), this.#rulesIn(build)];
    expectSameKind(from, to);
    const { options } = this.#header;
    if (seatRange(to, options).max < countIn(state)) {
      throw new RangeError("the new rules have fewer seats than the match");
    }
    if (state.world === undefined) {
      if (sameData(to.options?.safeParse(options).data ?? {}, options)) return undefined;
      throw new TypeError("the new rules have other options than the lobby");
    }
    expectSameOrder(from, to);
    const world = parse(to, stringify(from, state.world, state.legacy));
    function upgrade(): number {
      aside("upgrade", () => settled("upgrade", to.upgrade?.(world)));
      return hashOf(to, world);
    }
    if (upgrade() !== upgrade()) {
      throw new TypeError("upgrade() changes a world that it has already upgraded");
    }
    for (const viewer of ["public" as const, ...state.seats.keys()]) viewOf(to, world, viewer);
    return world;
  }

  /** For a replay: a copy that has moved onto those of these builds which lie ahead, if any takes it. */
  ahead(builds: readonly string[], state: MatchState): MatchState | undefined {
    const moved = { ...state, flow: undefined };
    const later = builds.slice(builds.indexOf(state.upgraded?.to ?? "") + 1);
    return later.filter((build) => !this.take(moved, build)).length > 0 ? moved : undefined;
  }

  #rulesIn(build: string): Rules {
    const rules = this.builds?.get(build);
    if (rules) return rules;
    throw new Error(`the match moved onto the build ${build}, which only its server has`);
  }
}

/** The builds that it takes to play these entries, from the start or from a snapshot. */
export function buildsNamedIn(entries: Iterable<Entry>, snapshot?: string): string[] {
  const kept = snapshot?.includes('"upgraded":') ? (JSON.parse(snapshot) as MatchState) : undefined;
  const { to, pending = [] } = kept?.upgraded ?? {};
  const named = new Set(to === undefined ? pending : [to, ...pending]);
  for (const entry of entries) if (entry.type === "upgrade") named.add(entry.build);
  return [...named];
}

function kindOf(rules: Rules): string {
  if (!isRealTime(rules)) return isFlow(rules) ? "flowRules" : "turnRules";
  return `${isArena(rules) ? "an arena" : "tickRules"} at ${Math.round(1000 / tickMsOf(rules))} ticks a second`;
}

function expectSameKind(from: Rules, to: Rules): void {
  if (kindOf(from) === kindOf(to)) return;
  throw new TypeError(`the match has ${kindOf(from)}, and the new build ${kindOf(to)}`);
}

/** A packed instance names its class by its place, so one that has moved would be restored as another. */
function expectSameOrder(from: Rules, to: Rules): void {
  const [before, after] = [from, to].map(({ classes = [] }) =>
    classes.map(({ of }) => of.prototype.constructor.name),
  );
  const moved = before.find((name, place) => after[place] !== name && after.includes(name));
  if (moved === undefined) return;
  throw new TypeError(`${moved} has another place in classes. Add new ones at the end`);
}
