import type { View } from "../../rules/contract.ts";
import { copyOf, isRecord, sameData } from "../../rules/data.ts";
import { copyOfView } from "./drawing.ts";

type Path = string[];
type Tree = Record<string, unknown>;

interface Pending {
  move: unknown;
  /** It has been predicted in some view. It may still throw in one that already includes it. */
  predicted?: true;
  error?: unknown;
}

/**
 * The view of a turn-based match as it will be once the server has taken the moves that are on
 * their way. A patch comes before the answers to its moves and does not say which it includes, so
 * the moves are never applied to the latest view. They are applied to the view that the oldest was
 * made in, and what they change there is laid over the latest.
 */
export class MovePrediction {
  readonly #predict: (view: View, move: unknown) => void;
  #moves: Pending[] = [];
  #start!: View;
  /** The view before and after each move, and what differs among those. */
  #worked: { trail: View[]; paths: Path[] } | undefined;

  constructor(predict: (view: View, move: unknown) => void) {
    this.#predict = predict;
  }

  /** Returns the function to call with the latest view once the move has its answer. */
  add(move: unknown, latest: View): (latest: View, refused: boolean) => void {
    const entry: Pending = { move };
    if (this.#moves.length === 0) this.#start = latest;
    this.#moves.push(entry);
    this.#worked = undefined;
    return (view, refused) => this.#settle(entry, view, refused);
  }

  frame(latest: View): View {
    if (this.#moves.length === 0) return copyOfView(latest);
    const { trail, paths } = this.#work();
    return overlaid(latest, trail.at(-1)!, paths);
  }

  #settle(entry: Pending, latest: View, refused: boolean): void {
    // Unless the view is somewhere on the trail, the prediction was wrong or somebody interfered.
    let start = latest;
    if (!refused) {
      const { trail, paths } = this.#work();
      if (!entry.predicted) console.error("predict() threw on a legal move.", entry.error);
      const agrees = (view: View): boolean =>
        paths.every((path) => sameData(valueAt(view, path), valueAt(latest, path)));
      if (trail.slice(1).some(agrees)) start = overlaid(latest, trail[1], paths);
    }
    this.#start = start;
    this.#moves = this.#moves.filter((other) => other !== entry);
    this.#worked = undefined;
  }

  #work(): { trail: View[]; paths: Path[] } {
    if (this.#worked) return this.#worked;
    const trail = [this.#start];
    for (const entry of this.#moves) trail.push(this.#after(trail.at(-1)!, entry));
    const paths = trail.slice(1).flatMap((view, index) => differences(trail[index], view, []));
    return (this.#worked = { trail, paths });
  }

  /** A move that the rules will refuse, such as a double click's second, may well throw. */
  #after(before: View, entry: Pending): View {
    const view = copyOfView(before);
    try {
      this.#predict(view, copyOf(entry.move));
      entry.predicted = true;
      return view;
    } catch (error) {
      entry.error = error;
      return before;
    }
  }
}

function differences(one: unknown, other: unknown, path: Path): Path[] {
  if (one === other) return [];
  const alike = Array.isArray(one)
    ? Array.isArray(other) && one.length === other.length
    : isRecord(one) && isRecord(other);
  if (!alike) return [path];
  const [a, b] = [one, other] as Tree[];
  return Object.keys({ ...a, ...b }).flatMap((key) => differences(a[key], b[key], [...path, key]));
}

function valueAt(view: View, path: Path): unknown {
  return path.reduce<unknown>((node, key) => (node as Tree | null | undefined)?.[key], view);
}

function overlaid(under: View, over: View, paths: Path[]): View {
  const view = copyOfView(under);
  for (const path of paths) {
    const holder = valueAt(view, path.slice(0, -1));
    if (typeof holder !== "object" || holder === null) continue;
    const value = copyOf(valueAt(over, path));
    if (value === undefined) delete (holder as Tree)[path.at(-1)!];
    else (holder as Tree)[path.at(-1)!] = value;
  }
  return view;
}
