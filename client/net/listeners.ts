/** A set of listeners. One that throws is reported, and keeps no other from hearing. */
export class Listeners<Value = void> {
  readonly #all = new Set<(value: Value) => void>();

  /** Returns the function that stops listening. */
  add(listener: (value: Value) => void): () => void {
    this.#all.add(listener);
    return () => void this.#all.delete(listener);
  }

  tell(value: Value): void {
    for (const listener of this.#all) {
      try {
        listener(value);
      } catch (error) {
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
