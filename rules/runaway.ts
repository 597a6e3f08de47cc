/** Thrown into a game's function that would not return. Its step is kept out of the journal. */
export class Runaway extends Error {
  override name = "Runaway";
}
