/** A value of a view that cannot travel. Its message starts with the path to that value. */
export class Misfit extends Error {
  override name = "Misfit";
  /** Puts a step in front of the path. */
  within(step: string): this {
    this.message = step + this.message;
    return this;
  }
}

/** A view that is larger than one may be. */
export class TooLarge extends Misfit {}
