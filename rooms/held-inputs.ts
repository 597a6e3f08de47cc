import type { Inputs, Seat } from "../rules/contract.ts";
import { sameData } from "../rules/data.ts";
import type { HeldChanges } from "../schema/held.ts";

/** A seat that has sent nothing for this long has stopped. A shorter gap is the network's doing. */
const HOLD_MS = 200;

/** Each seat's last input, for clients that run `step` themselves, and what each has been told. */
export class HeldInputs {
  readonly #held = new Map<Seat, { input: object; atMs: number }>();
  readonly #told = new WeakMap<object, Map<Seat, object>>();

  /** Takes the inputs of the latest tick, at the match's time. */
  note(inputs: Inputs, atMs: number): void {
    for (const [seat, given] of Object.entries(inputs)) {
      if (!given?.length) continue;
      const { lag: _, ...input } = given.at(-1)!;
      const before = this.#held.get(Number(seat))?.input;
      this.#held.set(Number(seat), { input: sameData(input, before) ? before! : input, atMs });
    }
    for (const [seat, held] of this.#held) if (atMs - held.atMs > HOLD_MS) this.#held.delete(seat);
  }

  /** What a listener in this seat has yet to be told. Undefined for nothing, but never at first. */
  newsFor(listener: object, own: Seat): HeldChanges | undefined {
    const told = this.#told.get(listener);
    const now = new Map<Seat, object>();
    const changes: HeldChanges = {};
    for (const [seat, { input }] of this.#held) {
      if (seat === own) continue;
      now.set(seat, input);
      if (told?.get(seat) !== input) changes[seat] = input;
    }
    for (const seat of told?.keys() ?? []) if (!now.has(seat)) changes[seat] = null;
    this.#told.set(listener, now);
    return !told || Object.keys(changes).length > 0 ? changes : undefined;
  }
}
