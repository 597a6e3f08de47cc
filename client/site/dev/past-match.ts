import type { Seat, View } from "../../../rules/contract.ts";
import type { Still } from "../../../rules/replay/film.ts";
import type { ShownMatch } from "../../view/match.ts";
import { ReadOnlyMatch } from "../replay/read-only-match.ts";

/** A position of the timeline through one seat's eyes. To a view it is a replay that stands still. */
export class PastMatch extends ReadOnlyMatch {
  readonly commitment = "";
  readonly seeded = false;

  constructor(id: string, seat: Seat, options: ShownMatch["options"]) {
    super(id, options, "This is the past. Play on from here first.");
    this.seat = seat;
  }

  show(still: Still): void {
    // A view may count on `fixed` being the same object throughout.
    const fixed: unknown = this.view?.fixed;
    const view = { ...still.view, ...(fixed !== undefined && { fixed }) } as View;
    this.showStill({ ...still, seat: this.seat, view }, [], true);
  }

  frame(): ShownMatch["view"] {
    return this.view;
  }
}
