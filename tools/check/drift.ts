import type { Inputs, Seat, TickRules, View } from "../../rules/contract.ts";
import { sameWorld } from "../../rules/digest.ts";
import { copyOf } from "../../rules/data.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { Machine } from "../../rules/machine.ts";
import { smoothNumbers } from "../../rules/real-time/smooth.ts";
import { snapshotOf, seatsIn } from "../../rules/state.ts";
import { shown } from "./fault.ts";
import type { Subject } from "./subject.ts";

/** Each seat is watched for so many ticks in turn. */
const TICKS_PER_SEAT = 64;
/** Fewer misses in a row are an event, such as a respawn, which no view can foresee. */
const STREAK = 4;
/** A miss is tried again so many times, each after the other seats have gone off another way. */
const RETRIES = 10;
const SCATTER_TICKS = 15;
/** A field that is nearly always missed drifts, whatever else may move it. */
const HOPELESS = { tries: 60, share: 0.9 };

type Fields = Map<string, unknown>;

/** A seat's view, field by field, before a tick and as `predict` expects it afterwards. */
interface Forecast {
  before: Fields;
  expected: Fields;
  /** The paths of the smooth numbers. */
  smooth: string[];
}

/** Plays `predict` beside `step` through one match. */
export class DriftWatch {
  readonly #subject: Subject;
  readonly #machine: Machine;
  /** By seat and path: the fields that `predict` has changed, and their smooth neighbours. */
  readonly #records = new Map<
    Seat,
    Map<string, { tries: number; misses: number; streak: number }>
  >();

  constructor(subject: Subject, machine: Machine) {
    this.#subject = subject;
    this.#machine = machine;
  }

  /** Call it before a tick, and its result after the tick. That returns the drift, if there is one. */
  watch(inputs: Inputs): (() => string | undefined) | undefined {
    const machine = this.#machine;
    const seats = seatsIn(machine.state);
    const seat = seats[Math.floor(machine.state.turns / TICKS_PER_SEAT) % seats.length];
    const own = inputs[seat];
    if (machine.state.phase !== "playing") return undefined;
    if (machine.rules.predict === "step") return () => this.#lackOfWorld();
    if (!own?.length) return undefined;
    if (!machine.rules.predict && !this.#subject.game.smooth) return undefined;
    const forecast = this.#forecast(machine, seat, own);
    return () => (isIn(machine, seat) ? this.#compare(seat, own, forecast) : undefined);
  }

  /** A client that runs `step` itself cannot drift, provided that it has all that `step` reads. */
  #lackOfWorld(): string | undefined {
    const { rules, state } = this.#machine;
    const view = this.#machine.view("public")!;
    const { seen, game } = this.#subject;
    seen.predicted = true;
    for (const { rule } of smoothNumbers(view, game.smooth ?? []).values())
      seen.smoothed.add(rule.path);
    if (view.shared === state.world || sameWorld(rules, view.shared, state.world)) return undefined;
    return 'With predict: "step" a client runs step() on shared(), so that must be the whole world.';
  }

  #forecast(machine: Machine, seat: Seat, inputs: NonNullable<Inputs[Seat]>): Forecast {
    const { shared, own, fixed } = machine.view(seat)!;
    const view = { shared: copyOf(shared), own: copyOf(own), fixed };
    const before = fieldsOf(view);
    const rules = machine.rules as TickRules;
    for (const { lag: _, ...input } of inputs)
      if (rules.predict !== "step") rules.predict?.(view, seat, input);
    const numbers = [...smoothNumbers(view, this.#subject.game.smooth ?? []).values()];
    for (const { rule } of numbers) this.#subject.seen.smoothed.add(rule.path);
    const smooth = numbers.map(({ key }) => key.replace(/(?<=[^.])#[^.]*/g, ""));
    return { before, expected: fieldsOf(view), smooth };
  }

  #compare(seat: Seat, inputs: NonNullable<Inputs[Seat]>, forecast: Forecast): string | undefined {
    const { before, expected, smooth } = forecast;
    if (!this.#records.has(seat)) this.#records.set(seat, new Map());
    const records = this.#records.get(seat)!;
    const parentOf = (path: string): string => path.slice(0, path.lastIndexOf("."));
    const record = (path: string): unknown =>
      records.has(path) || records.set(path, { tries: 0, misses: 0, streak: 0 });
    for (const [path, value] of expected) {
      if (!before.has(path) || before.get(path) === value) continue;
      record(path);
      this.#subject.seen.predicted = true;
      // A `predict` that moves x may have forgotten y.
      for (const other of smooth) if (parentOf(other) === parentOf(path)) record(other);
    }

    const actual = fieldsOf(this.#machine.view(seat)!);
    for (const [path, counts] of records) {
      const [from, wanted, got] = [before, expected, actual].map((fields) => fields.get(path));
      if (from === undefined || wanted === undefined || got === undefined) continue;
      const missed = differ(wanted, got);
      counts.streak = missed ? counts.streak + 1 : 0;
      if (wanted !== from)
        [counts.tries, counts.misses] = [counts.tries + 1, counts.misses + +missed];
      if (!missed) continue;
      const hopeless =
        counts.tries >= HOPELESS.tries && counts.misses >= HOPELESS.share * counts.tries;
      if (!hopeless && !(counts.streak === STREAK && this.#missesAlone(seat, inputs, path)))
        continue;
      const { lag: _, ...input } = inputs[0];
      return (
        `At tick ${this.#machine.state.turns}, seat ${seat} sends ${shown(input)} while ${path} is ${shown(from)}. ` +
        `predict() makes it ${shown(wanted)}, but step() makes it ${shown(got)}, so the player would be pulled there. ` +
        "Let both call one function, and show in the view all that it reads, unrounded."
      );
    }
    return undefined;
  }

  /** Whether the field is missed wherever the others are, while nothing but the input moves it. */
  #missesAlone(seat: Seat, inputs: NonNullable<Inputs[Seat]>, path: string): boolean {
    const { rules, header, state } = this.#machine;
    const random = seededRandom("drift", state.turns);
    const json = snapshotOf(rules, state);
    const valueAfter = (from: string, own: Inputs): unknown => {
      const fork = new Machine(rules, header, from);
      fork.apply({ type: "tick", inputs: own });
      return isIn(fork, seat) ? fieldsOf(fork.view(seat)!).get(path) : undefined;
    };
    return Array.from({ length: RETRIES }).every(() => {
      const fork = new Machine(rules, header, json);
      const others: Inputs = {};
      for (const other of seatsIn(state)) {
        const input = this.#subject.sample(random) as object | undefined;
        if (other !== seat && input) others[other] = [{ ...input, lag: 0 }];
      }
      for (let tick = 0; tick < SCATTER_TICKS; tick++) fork.apply({ type: "tick", inputs: others });
      if (!isIn(fork, seat)) return false;
      const { before, expected } = this.#forecast(fork, seat, inputs);
      const scattered = fork.snapshot();
      const got = valueAfter(scattered, { [seat]: inputs });
      const untouched = valueAfter(scattered, {}) === before.get(path);
      return untouched && got !== undefined && differ(expected.get(path), got);
    });
  }
}

function isIn({ state }: Machine, seat: Seat): boolean {
  return state.phase === "playing" && state.seats[seat].out === undefined;
}

/** Numbers may differ by as much as a float32 loses. */
function differ(one: unknown, other: unknown): boolean {
  if (typeof one !== "number" || typeof other !== "number") return one !== other;
  return Math.abs(one - other) > 1e-6 * Math.max(1, Math.abs(one));
}

/** Every primitive in a view, by its path. An array's item that has an `id` goes by that. */
function fieldsOf({ shared, own }: View): Fields {
  const fields: Fields = new Map();
  function visit(node: unknown, path: string): void {
    if (typeof node !== "object" || node === null) return void fields.set(path, node);
    for (const [key, item] of Object.entries(node)) {
      const id = Array.isArray(node) ? (item as { id?: string | number } | null)?.id : undefined;
      visit(item, `${path}.${id === undefined ? key : `#${id}`}`);
    }
  }
  visit(shared, "shared");
  visit(own, "own");
  return fields;
}
