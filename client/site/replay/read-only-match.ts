import type { GameEvent, Rules, Seat, View } from "../../../rules/contract.ts";
import type { ShownStep } from "../../../rules/log.ts";
import type { Emitted } from "../../../rules/referee.ts";
import type { Still } from "../../../rules/replay/film.ts";
import type { FinalOutcome, Phase } from "../../../rules/state.ts";
import { Listeners } from "../../net/listeners.ts";
import type { SeatInfo, ShownMatch, ShownView } from "../../view/match.ts";
import { Steps, type StepListener } from "../../view/steps.ts";

/** A match that shows the positions it is given and takes no moves: a replay, or the dev page's past. */
export abstract class ReadOnlyMatch implements ShownMatch {
  abstract readonly commitment: string;
  abstract readonly seeded: boolean;
  readonly id: string;
  readonly options: ShownMatch["options"];
  readonly live = false;
  readonly canMove = false;
  seats: (SeatInfo & { level?: string })[] = [];
  seat: Seat | undefined;
  view: ShownMatch["view"];

  protected readonly changes = new Listeners();

  readonly #refusal: string;
  readonly #events = new Listeners<GameEvent>();
  readonly #steps = new Steps(
    () => ({ view: this.view as View, awaited: this.#still.awaited }),
    () => this.changes.tell(),
  );
  #still!: Still;

  constructor(id: string, options: ShownMatch["options"], refusal: string) {
    this.id = id;
    this.options = options;
    this.#refusal = refusal;
  }

  get phase(): Phase {
    return this.caughtUp ? this.#still.phase : "playing";
  }

  get awaited(): ShownMatch["awaited"] {
    return (this.#steps.behind ?? this.#still).awaited;
  }

  get playable(): Seat[] {
    return this.#still.playable;
  }

  get secretWait(): boolean {
    return this.#still.secretWait;
  }

  get question(): ShownMatch["question"] {
    return this.caughtUp ? this.view?.question : undefined;
  }

  get actions(): ShownMatch["actions"] {
    return (this.caughtUp && this.view?.actions) || [];
  }

  get caughtUp(): boolean {
    return !this.#steps.behind;
  }

  get outcome(): FinalOutcome | undefined {
    return this.caughtUp ? this.#still.outcome : undefined;
  }

  abstract frame(nowMs?: number): ShownMatch["view"];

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
    return this.#refusal;
  }

  onChange(listener: () => void): () => void {
    return this.changes.add(listener);
  }

  onEvent(listener: (event: GameEvent) => void): () => void {
    return this.#events.add(listener);
  }

  onStep(listener: StepListener<ShownView<Rules>>): () => void {
    return this.#steps.add(listener as StepListener);
  }

  /** `noted` and `emitted` came of the play that led here. After a jump, no step is played out. */
  protected showStill(
    still: Still,
    noted: readonly ShownStep[],
    jumped: boolean,
    emitted: Emitted[] = [],
  ): void {
    this.#still = still;
    this.seats = still.seats.map(({ player, name, bot, out = "" }) => ({
      player,
      name,
      connected: true,
      bot: bot !== undefined,
      level: bot,
      out,
    }));
    this.seat = still.seat;
    this.view = still.view as ShownMatch["view"];
    this.#steps.follow(noted, jumped);
    this.changes.tell();
    for (const { event, to } of emitted) {
      if (to === undefined || to === this.seat) this.#events.tell(event);
    }
  }
}
