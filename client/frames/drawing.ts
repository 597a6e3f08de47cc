import type { Rules, View } from "../../rules/contract.ts";
import { copyOf } from "../../rules/data.ts";
import { pack, unpack } from "../../rules/pack.ts";
import { smoothNumbers, type Smooth, type SmoothNumber } from "../../rules/real-time/smooth.ts";

type Fields = Record<string, unknown>;

/** `fixed` is large and never changes, so it is not copied. */
export function copyOfView(view: View): View {
  return { ...view, shared: plainCopy(view.shared), own: plainCopy(view.own) };
}

/** A world's instances, such as its physics, are shared with the copy. */
function plainCopy(data: unknown): unknown {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(plainCopy);
  if (Object.getPrototypeOf(data) !== Object.prototype) return data;
  const copy: Fields = { ...data };
  for (const key in copy) copy[key] = plainCopy(copy[key]);
  return copy;
}

/** Gives `copy` its own of each instance on this path that it still shares with `source`. */
function unshare(copy: object, source: unknown, [name, ...rest]: string[], rules?: Rules): void {
  if (rest.length === 0) return;
  for (const field of name === "*" ? Object.keys(copy) : [name]) {
    const [value, original] = [copy, source].map((node) => (node as Fields | undefined)?.[field]);
    if (typeof value !== "object" || value === null) continue;
    if (value !== original) unshare(value, original, rest, rules);
    // Only a whole world keeps its classes. In any other view, what the server sends is plain.
    else if (rules?.predict === "step") Reflect.set(copy, field, unpack(rules, pack(rules, value)));
    else Reflect.set(copy, field, copyOf(value));
  }
}

/** A copy of the view, with each smooth number as it is to be drawn. */
export function drawn(
  view: View,
  smooth: Smooth,
  rules: Rules | undefined,
  valueOf: (number: SmoothNumber) => number,
): View {
  const frame = copyOfView(view);
  for (const rule of smooth) {
    unshare(frame, view, (typeof rule === "string" ? rule : rule.path).split("."), rules);
  }
  for (const number of smoothNumbers(frame, smooth).values()) {
    const { wrap } = number.rule;
    const value = valueOf(number);
    // A number that cannot be set, as in a frozen constant or behind a getter, stays as it is.
    Reflect.set(
      number.holder,
      number.field,
      wrap ? value - wrap * Math.floor(value / wrap) : value,
    );
  }
  return frame;
}
