// Plays the steps that rules have shown, in order and at a view's own pace.
import type { Seat, View } from "../../rules/contract.ts";
import { sameData } from "../../rules/data.ts";
import type { Question } from "../../rules/flow/question.ts";
import type { ShownStep } from "../../rules/log.ts";

/** A page that is further behind than either of these jumps to the present. */
const MAX_BEHIND_MS = 10_000;
const MAX_QUEUED = 200;
/** The most that a player's time runs on before the page asks them. */
const MAX_QUESTION_DELAY_MS = 2000;

/** One change to what a viewer sees. */
export interface Step<Shown = View> {
  /** What the rules gave to `match.show`. Undefined for the last step of an update. */
  label: string | undefined;
  /** The `to` of the step before. Undefined before the start. */
  from: Shown | undefined;
  to: Shown;
  /** Steps were left out, or a replay has gone elsewhere. Nothing waits for such a step. */
  jumped: boolean;
}

export type StepListener<Shown = View> = (step: Step<Shown>) => unknown;

/** A match as it is, whatever its page still shows. */
export interface Present {
  view: View | undefined;
  wait?: number;
  awaited: readonly Seat[] | "anyone";
  /** The viewer's own time is running. */
  isPressed?: boolean;
}

interface Queued {
  label?: string;
  to: View;
  since: number;
}

export class Steps {
  readonly #listeners = new Set<StepListener>();
  readonly #present: () => Present;
  readonly #onCaughtUp: () => void;
  /** The first is playing. */
  #queue: Queued[] = [];
  #drawn: View | undefined;
  #latest: View | undefined;
  #told: Present | undefined;
  #pressedSince: number | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #missed: { noted: readonly ShownStep[]; view: View | undefined } | undefined;

  constructor(present: () => Present, onCaughtUp: () => void) {
    this.#present = present;
    this.#onCaughtUp = onCaughtUp;
  }

  /**
   * While steps are playing: the match as it was when the page last caught up, but awaiting only
   * those who have been awaited ever since.
   */
  get behind(): Present | undefined {
    return this.#queue.length > 0 ? this.#told : undefined;
  }

  add(listener: StepListener): () => void {
    if (this.#listeners.size === 0) {
      this.#told = this.#present();
      this.#drawn = this.#latest = this.#told.view;
    }
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0 && this.behind) this.#skip();
    };
  }

  /** Whether the page may put this to its player: it has caught up, or had put it already. */
  allows(asked: Question): boolean {
    const { behind } = this;
    if (!behind) return true;
    const { question, actions = [] } = behind.view ?? {};
    return !this.holdsWait && [question, ...actions].some((each) => sameData(each, asked));
  }

  /** Whether the present wait began after the page last caught up. */
  get holdsWait(): boolean {
    return this.behind !== undefined && this.behind.wait !== this.#present().wait;
  }

  /** Call it after any change to the match, before anyone else is told. */
  follow(noted: readonly ShownStep[], jumps = false): void {
    if (this.#listeners.size === 0) {
      if (noted.length > 0) this.#missed = { noted, view: this.#present().view };
      return;
    }
    const present = this.#present();
    this.#told = { ...this.#told!, awaited: stillAwaited(this.#told!, present) };
    const { view } = present;
    const wasIdle = this.#queue.length === 0;
    if (view && (noted.length > 0 || !looksSame(this.#latest, view))) {
      const [since, log] = [performance.now(), this.#latest?.log];
      for (const [index, step] of noted.entries()) {
        // A replay does not know what its viewer saw before.
        if (index === 0 && looksSame(this.#latest, step.view)) continue;
        const to = { ...step.view, fixed: view.fixed, log } as View;
        this.#queue.push({ label: step.label, to, since });
      }
      this.#queue.push({ to: (this.#latest = view), since });
      if (jumps || this.#queue.length > MAX_QUEUED || globalThis.document?.hidden) this.#jump();
      else if (wasIdle) this.#play();
    }
    if (this.#queue.length === 0) this.#rest();
    else this.#setTimer(present);
  }

  /** A page mounts its view only once the match has begun, and so would miss the first deal. */
  playMissed(): void {
    const { noted = [], view } = this.#missed ?? {};
    this.#missed = undefined;
    if (!view || this.behind || !looksSame(this.#latest, view)) return;
    this.#drawn = this.#latest = undefined;
    this.#told = { view: undefined, awaited: [] };
    this.follow(noted);
  }

  #play(): void {
    while (this.#queue.length > 0) {
      const playing = this.#queue[0];
      const pending = this.#tell(playing, false);
      if (pending.length > 0) return void Promise.all(pending).then(() => this.#goOn(playing));
      this.#queue.shift();
    }
  }

  #goOn(played: Queued): void {
    if (this.#queue[0] !== played) return;
    this.#queue.shift();
    this.#play();
    if (this.#queue.length > 0) return this.#setTimer(this.#present());
    this.#rest();
    this.#onCaughtUp();
  }

  #jump(): void {
    const last = this.#queue.at(-1)!;
    this.#queue = [];
    if (last.to !== this.#drawn) void this.#tell(last, true);
  }

  #skip(): void {
    this.#jump();
    this.#rest();
    this.#onCaughtUp();
  }

  #rest(): void {
    clearTimeout(this.#timer);
    this.#pressedSince = undefined;
    this.#told = this.#present();
  }

  #setTimer(present: Present): void {
    const now = performance.now();
    const isHeld = present.isPressed && !isAskedAlike(this.#told!, present);
    this.#pressedSince = isHeld ? (this.#pressedSince ?? now) : undefined;
    const dueAt = Math.min(
      this.#queue[0].since + MAX_BEHIND_MS,
      (this.#pressedSince ?? Infinity) + MAX_QUESTION_DELAY_MS,
    );
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#skip(), dueAt - now);
  }

  /** Returns what the listeners want waited for. One that fails is reported, and holds nothing up. */
  #tell({ label, to }: Queued, jumped: boolean): Promise<unknown>[] {
    const step = { label, from: this.#drawn, to, jumped };
    this.#drawn = to;
    return [...this.#listeners].flatMap((listener) => {
      try {
        const result = listener(step) as PromiseLike<unknown> | undefined;
        return typeof result?.then === "function" ? [Promise.resolve(result).catch(report)] : [];
      } catch (error) {
        report(error);
        return [];
      }
    });
  }
}

function looksSame(a: View | undefined, b: ShownStep["view"]): boolean {
  return a !== undefined && sameData([a.shared, a.own], [b.shared, b.own]);
}

function stillAwaited({ awaited: before }: Present, { awaited }: Present): Present["awaited"] {
  if (awaited === "anyone") return before;
  return before === "anyone" ? [] : before.filter((seat) => awaited.includes(seat));
}

function isAskedAlike(a: Present, b: Present): boolean {
  const askedIn = ({ wait, view }: Present): unknown => [wait, view?.question, view?.actions];
  return sameData(askedIn(a), askedIn(b));
}

function report(error: unknown): void {
  queueMicrotask(() => {
    throw error;
  });
}
