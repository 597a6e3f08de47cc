import type { View } from "../contract.ts";

/** Numbers of a view that are drawn between patches. */
export interface SmoothPath {
  /** From `shared` or `own`, with `*` for any key or index: "shared.runners.*.x". */
  path: string;
  /**
   * For an angle, a full turn; for a world whose edges meet, its width. The number then goes the
   * shorter way round, and is drawn from 0 up to this.
   */
  wrap?: number;
  /** A larger change between two patches is not drawn as a movement. Default: judged from speeds. */
  jump?: number;
}

export type Smooth = readonly (string | SmoothPath)[];

/** One smooth number, where it stands in a view. */
export interface SmoothNumber {
  /** Names the same number in every view. */
  key: string;
  /** Names the object that it belongs to, whose numbers jump together. */
  thing: string;
  value: number;
  rule: SmoothPath;
  holder: Record<string, unknown>;
  field: string;
}

/** Throws what is wrong with a game's `smooth`. */
export function expectSmooth(smooth: Smooth): void {
  if (!Array.isArray(smooth)) throw new TypeError('smooth must be a list, such as ["shared.x"]');
  for (const { path, wrap, jump } of (smooth as Smooth).map(ruleOf)) {
    if (typeof path !== "string" || !/^(shared|own)(\.(\*|[^.*[\]]+))+$/.test(path)) {
      throw new TypeError(`smooth: ${JSON.stringify(path)} is not a path like "shared.cars.*.x"`);
    }
    if (!((wrap ?? 1) > 0 && (jump ?? 1) > 0 && wrap !== Infinity)) {
      throw new TypeError(`smooth: the wrap and the jump of "${path}" must be numbers above 0`);
    }
  }
}

function ruleOf(given: Smooth[number]): SmoothPath {
  return typeof given === "object" && given !== null ? given : { path: given };
}

/**
 * The numbers of a view that `smooth` names, by key. An item of an array that has an `id` is known
 * by that wherever it stands, and an item whose `id` has changed is another thing.
 */
export function smoothNumbers(view: View, smooth: Smooth): Map<string, SmoothNumber> {
  const found = new Map<string, SmoothNumber>();
  for (const rule of smooth.map(ruleOf)) {
    const names = rule.path.split(".");
    const visit = (node: unknown, depth: number, parent: string): void => {
      if (typeof node !== "object" || node === null) return;
      const holder = node as Record<string, unknown>;
      const any = names[depth] === "*";
      for (const field of any ? Object.keys(holder) : [names[depth]]) {
        const value = holder[field];
        const id = (value as { id?: string | number } | null | undefined)?.id;
        const name = id === undefined ? field : `${Array.isArray(node) ? "" : field}#${id}`;
        const key = depth === 0 ? field : `${parent}.${name}`;
        if (depth < names.length - 1) visit(value, depth + 1, key);
        else if (typeof value === "number") {
          // The items of a collection are separate things, and so are the fields of a whole view.
          found.set(key, {
            key,
            thing: any || depth === 1 ? key : parent,
            value,
            rule,
            holder,
            field,
          });
        }
      }
    };
    visit(view, 0, "");
  }
  return found;
}

/** How far it is from one value to another; the shorter way, if the number wraps. */
export function change({ wrap }: SmoothPath, from: number, to: number): number {
  return wrap ? to - from - wrap * Math.round((to - from) / wrap) : to - from;
}
