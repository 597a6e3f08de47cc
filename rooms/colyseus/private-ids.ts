import { $changes, $refId, type ChangeTree, type Schema } from "@colyseus/schema";

/** Far beyond the public objects of any match, and short of the ids that take nine bytes. */
const FIRST_ID = 2 ** 30;
/** One for each seat that a match can have, and one for the spectators. */
const OWNERS = 256;

/**
 * Colyseus numbers all objects of a state from one counter and sends those numbers, so a public
 * object's id would tell how many private ones had been made. This gives the objects in each private
 * view a series of their own. There is no hook for it, so it wraps the method that numbers them.
 */
export class PrivateIds {
  readonly #counts: number[] = [];
  #owner: number | undefined;
  #made: ChangeTree[] = [];

  constructor(state: Schema) {
    const root = state[$changes]!.root!;
    const add = root.add.bind(root);
    root.add = (tree) => {
      if (this.#owner !== undefined && tree.ref[$refId] === undefined) {
        const count = (this.#counts[this.#owner] = (this.#counts[this.#owner] ?? 0) + 1);
        const value = FIRST_ID + count * OWNERS + this.#owner;
        Object.defineProperty(tree.ref, $refId, { value, writable: true });
        this.#made.push(tree);
      }
      return add(tree);
    };
  }

  /** Numbers the objects that `change` adds to the state as this viewer's, and returns them. */
  as(viewer: number | "spectator", change: () => void): ChangeTree[] {
    const made = (this.#made = []);
    this.#owner = viewer === "spectator" ? 0 : viewer + 1;
    try {
      change();
      return made;
    } finally {
      this.#owner = undefined;
    }
  }
}
