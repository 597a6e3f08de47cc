// What a socket is told of the others, in a game whose clients run `step` themselves.

/** The message that carries a `Held`, just before the patch that it belongs to. */
export const HELD = "__held";

/** The other seats whose last input has changed. Null is for one that sends no more. */
export type HeldChanges = Record<number, object | null>;

/** For `predict: "step"`. `base` is the number of the tick from which the room's clock counts. */
export type Held = [base: number, changes: HeldChanges];
