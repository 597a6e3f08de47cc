import type { View } from "../../rules/contract.ts";
import { smoothNumbers, type Smooth, type SmoothNumber } from "../../rules/real-time/smooth.ts";

/** `fixed` is large and never changes, so it is not copied. */
export function copyOfView(view: View): View {
  return { ...view, shared: plainCopy(view.shared), own: plainCopy(view.own) };
}

/** A world's instances, such as its physics, are shared with the copy. */
function plainCopy(data: unknown): unknown {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map(plainCopy);
  if (Object.getPrototypeOf(data) !== Object.prototype) return data;
  const copy: Record<string, unknown> = { ...data };
  for (const key in copy) copy[key] = plainCopy(copy[key]);
  return copy;
}

/** A copy of the view, with each smooth number as it is to be drawn. */
export function drawn(view: View, smooth: Smooth, valueOf: (number: SmoothNumber) => number): View {
  const frame = copyOfView(view);
  for (const number of smoothNumbers(frame, smooth).values()) {
    const { wrap } = number.rule;
    const value = valueOf(number);
    number.holder[number.field] = wrap ? value - wrap * Math.floor(value / wrap) : value;
  }
  return frame;
}
