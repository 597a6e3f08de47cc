import type { Rules, Seat, View } from "../../../rules/contract.ts";
import type { Still } from "../../../rules/replay/film.ts";
import type { ShownMatch, ShownView } from "../../view/match.ts";
import { Steps, type StepListener } from "../../view/steps.ts";
import { cell } from "../data/cell.ts";

/** A position of the timeline through one seat's eyes. To a view it is a replay that stands still. */
export class PastMatch implements ShownMatch {
  readonly live = false;
  readonly canMove = false;
  readonly caughtUp = true;
  readonly commitment = "";
  readonly seeded = false;
  readonly id: string;
  readonly seat: Seat;
  readonly options: ShownMatch["options"];
  seats: ShownMatch["seats"] = [];
  view: ShownMatch["view"];

  readonly #changes = cell(undefined);
  readonly #steps = new Steps(
    () => ({ view: this.view as View, awaited: this.awaited }),
    () => {},
  );
  #still!: Still;

  constructor(id: string, seat: Seat, options: ShownMatch["options"]) {
    this.id = id;
    this.seat = seat;
    this.options = options;
  }

  show(still: Still): void {
    this.#still = still;
    this.seats = still.seats.map(({ player, name, out = "" }) => ({
      player,
      name,
      out,
      connected: true,
      bot: false,
    }));
    // A view may count on `fixed` being the same object throughout.
    const fixed: unknown = this.view?.fixed;
    this.view = { ...still.view, ...(fixed !== undefined && { fixed }) } as ShownMatch["view"];
    this.#steps.follow([], true);
    this.#changes.set(undefined);
  }

  get phase(): ShownMatch["phase"] {
    return this.#still.phase;
  }
  get awaited(): ShownMatch["awaited"] {
    return this.#still.awaited;
  }
  get secretWait(): boolean {
    return this.#still.secretWait;
  }
  get question(): ShownMatch["question"] {
    return this.view?.question;
  }
  get actions(): ShownMatch["actions"] {
    return this.view?.actions ?? [];
  }
  get outcome(): ShownMatch["outcome"] {
    return this.#still.outcome;
  }

  frame(): ShownMatch["view"] {
    return this.view;
  }
  steer(): void {}
  msLeft(): undefined {
    return undefined;
  }
  banks(): number[] | undefined {
    return this.#still.banks;
  }
  moves(): never[] {
    return [];
  }
  async move(): Promise<string> {
    return "This is the past. Play on from here first.";
  }
  onChange(listener: () => void): () => void {
    return this.#changes.onChange(listener);
  }
  onStep(listener: StepListener<ShownView<Rules>>): () => void {
    return this.#steps.add(listener as StepListener);
  }
  onEvent(): () => void {
    return () => {};
  }
}
