// What the rules tell of a step beside its result: lines of the log, and views along the way.
import type { Rules, Seat, View } from "./contract.ts";
import { sameData } from "./data.ts";
import type { LogLine } from "./flow/question.ts";
import { ownOf, sentSharedOf, type MatchState, type Viewer } from "./state.ts";

const LOG_LINES = 50;
const TEXT_LENGTH = 300;

export function withLine(log: readonly LogLine[] = [], text: string): LogLine[] {
  const line = { number: (log.at(-1)?.number ?? 0) + 1, text: String(text).slice(0, TEXT_LENGTH) };
  return [...log.slice(1 - LOG_LINES), line];
}

/** A view along the way, as `match.show` noted it. */
export interface ShownStep {
  label: string;
  view: Pick<View, "shared" | "own">;
}

/** Every viewer's view at one call of `match.show`. */
export class Shown {
  readonly label: string;
  /** In JSON, since the world moves on. */
  readonly #shared: string | undefined;
  readonly #own = new Map<Viewer, string | undefined>();

  constructor(rules: Rules, { world, seats }: MatchState, label: string) {
    this.label = String(label).slice(0, TEXT_LENGTH);
    this.#shared = JSON.stringify(sentSharedOf(rules, world));
    for (const viewer of ["spectator" as const, ...seats.keys()]) {
      this.#own.set(viewer, JSON.stringify(ownOf(rules, world, viewer)));
    }
  }

  /** For a seat that has another holder by now. */
  forget(seat: Seat): void {
    this.#own.delete(seat);
  }

  /** A copy. */
  viewOf(viewer: Viewer): ShownStep["view"] {
    const [shared, own] = [this.#shared, this.#own.get(viewer)].map(
      (json): unknown => json && JSON.parse(json),
    );
    return { shared, own };
  }
}

/**
 * The steps that one viewer gets: those that differ from the view before, since a label could tell
 * of what happened out of sight. `asSent` gives a view as it travels.
 */
export function stepsFor(
  shown: readonly Shown[],
  eyes: Viewer,
  last: ShownStep["view"],
  asSent = (view: ShownStep["view"]): ShownStep["view"] => view,
): ShownStep[] {
  return shown.flatMap((each) => {
    const view = asSent(each.viewOf(eyes));
    if (sameData(view.shared, last.shared) && sameData(view.own, last.own)) return [];
    last = view;
    return { label: each.label, view };
  });
}
