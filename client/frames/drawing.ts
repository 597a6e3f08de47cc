import type { View } from "../../rules/contract.ts";
import { copyOf } from "../../rules/data.ts";
import { smoothNumbers, type Smooth, type SmoothNumber } from "../../rules/real-time/smooth.ts";

/** `fixed` is large and never changes, so it is not copied. */
export function copyOfView(view: View): View {
  return { ...view, shared: copyOf(view.shared), own: copyOf(view.own) };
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
